// Brings in the file named by TECHNIQUE, which defines
//
//   Lookup look_up(Receiver receiver, int layer)
//   float shadow_intensity(vec4 texel, float depth)   for the inspector's plot
//
// and, unless it compares raw depth,
//
//   vec4 encode_depth(float depth, int layer)         what is averaged over samples and blurred
//   vec4 pack_texel(vec4 filtered)                    what is stored
#include "shadows/map_point.glsl"

// The forward pass uses `visibility`; the inspector shows the rest.
struct Lookup {
    MapPoint point;
    vec4 texel;
    float biased_depth;
    float radius;  // Of the filter in texels, where it is not the Gaussian.
    float visibility;
};

#include TECHNIQUE
