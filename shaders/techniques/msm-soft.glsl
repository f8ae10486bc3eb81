// Moment soft shadows (Peters, Muenstermann, Wetzstein and Klein, JCGT 6(1), 2017): blocker searches and a filter,
// each one box of a summed-area table, so the cost does not grow with the penumbra.
#include "lib/moments.glsl"
#include "lib/summed_area.glsl"

layout(binding = shadow_map_unit) uniform usampler2DArray shadow_map;

// A fractional box touches one texel more than it is wide.
#define TABLE_UNIT summed_area_unit(2 * widest_soft_radius + 2)

// A box with this share of a disc's radius, 8 / (3 pi), spreads an edge as widely.
const float box_per_disc = 0.849;
// Searches use a box that is nearly inside the disc, since casters in its corners would only mislead them.
const float search_box_per_disc = 0.75;

// log2 from 1 on, drawn straight between powers of two. It is a float's own bits, so it costs next to nothing.
float octaves(float value) {
    return float(floatBitsToInt(value) - floatBitsToInt(1.0)) / 8388608.0;
}

float from_octaves(float count) {
    return intBitsToFloat(int(count * 8388608.0) + floatBitsToInt(1.0));
}

// Moments bound the shadow under any increasing function of depth. This one gives the receivers' range three
// quarters of the precision, and the rest to nearer casters on a logarithmic scale, so that their distance survives.
float caster_span(int layer) {
    return max(octaves(-shadow.cascades[layer].nearest_depth), 2.0 / 3.0);
}

float squeeze(float depth, int layer) {
    return depth >= -1.0 ? 0.25 + 0.75 * depth : -0.5 - 0.5 * octaves(-depth) / caster_span(layer);
}

float unsqueeze(float z, int layer) {
    return z >= -0.5 ? (z - 0.25) / 0.75 : -from_octaves((-1.0 - 2.0 * z) * caster_span(layer));
}

vec4 encode_depth(float depth, int layer) {
    return msm_quantize(msm_moments(squeeze(depth, layer)));
}

vec4 moments_of(vec4 texel) {
    return msm_bias_16(msm_dequantize(texel), shadow.moment_bias);
}

float shadow_intensity(vec4 texel, float depth) {
    return msm_hamburger(moments_of(texel), 0.25 + 0.75 * depth);
}

float blocker_depth(Receiver receiver, MapPoint point, float radius, float deepest) {
    int reach = max(int(search_box_per_disc * radius + 0.5), 1);
    ivec2 centre = ivec2(point.texel);
    vec4 texel = summed_area_mean(shadow_map, point.layer, centre - reach, centre + reach + 1, TABLE_UNIT);
    // Starting clear of its own sloping surface keeps the receiver from counting as a blocker. The casters that this
    // skips are too close to cast a penumbra.
    float start = min(biased_depth(point, float(reach + 1), 0.15), deepest);
    return unsqueeze(msm_blocker_depth(moments_of(texel), squeeze(start, point.layer)), point.layer);
}

Lookup filter_disc(Receiver receiver, MapPoint point, float radius, float deepest) {
    float reach = box_per_disc * radius;
    vec4 texel = summed_area_smooth_mean(shadow_map, point.layer, point.texel - reach, point.texel + reach, TABLE_UNIT);
    float depth = min(biased_depth(point, sqrt(reach * reach / 3.0 + 0.17), shadow.depth_bias), deepest);
    float intensity = msm_hamburger(moments_of(texel), squeeze(depth, point.layer));
    return Lookup(point, texel, depth, reach, msm_visibility(intensity, shadow.bleed));
}

#include "shadows/soft_lookup.glsl"
