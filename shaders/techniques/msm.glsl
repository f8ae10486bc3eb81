// Moment shadow maps in 64 bits a texel.
//
//! name = "Moment shadow maps: four moments"
//! storage = "rgba16"
//! depth_bias = 1.5
//! moment_bias = 6e-5
//! bleed = 0.02
//! order = 1

#include "lib/moments.glsl"

vec4 encode_depth(float depth, float near_depth) {
    return msm_quantize(msm_moments(depth));
}

float shadow_intensity(vec4 texel, float depth) {
    return msm_hamburger(msm_bias_16(msm_dequantize(texel), shadow.moment_bias), depth);
}

#include "shadows/filtered_lookup.glsl"
