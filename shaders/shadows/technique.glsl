// Includes the technique's file (see docs/techniques.md), which defines
//
//   Lookup look_up(Receiver receiver, int level)        the receiver's visibility, from one shadow map
//   float shadow_intensity(vec4 texel, float depth)     the same for any depth, for the inspector's plot
//
// and, unless it compares raw depth,
//
//   vec4 encode_depth(float depth, float near_depth)    what is averaged over a texel's samples, and blurred
//   vec4 pack_texel(vec4 filtered, float moment_bias)   what is stored
//
// It reads its texels through stored_texels.glsl or depth_lookup.glsl, which serve the sun and the lamps alike.
#include "shadows/map_point.glsl"

// The forward pass uses only `visibility`. The inspector shows the rest.
struct Lookup {
    MapPoint point;
    vec4 texel;
    float biased_depth;
    float radius;  // Of the filter in texels, or 0 if it is the map's Gaussian.
    float visibility;
};

// A page that the base shows to be all lit or all dark is not drawn. While pages are marked, some are still missing;
// those count as lit, so that no look-up is left out for being dark already.
float visibility_of(Lookup lookup) {
    int slot = lookup.point.slot;
    return slot >= 0 ? lookup.visibility : float(slot == lit_page || (MARKING != 0 && slot == missing_page));
}

// The uniform block `parameters`, if its header declares any.
#include TECHNIQUE_PARAMETERS
#include TECHNIQUE
