// Moment shadow maps whose solver knows that no depth lies outside the range.
//
//! name = "Moment shadow maps, Hausdorff solver"
//! storage = "rgba16"
//! depth_bias = 1.5
//! moment_bias = 6e-5
//! bleed = 0.02
//! order = 3

#include "lib/moments.glsl"

vec4 encode_depth(float depth, float near_depth) {
    return msm_quantize(msm_moments(depth));
}

float shadow_intensity(vec4 texel, float depth) {
    return msm_hausdorff(msm_bias_16(msm_dequantize(texel), shadow.moment_bias), depth);
}

#include "shadows/filtered_lookup.glsl"
