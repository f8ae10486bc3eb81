// Moment shadow maps in floats: twice the memory for a far smaller moment bias.
//
//! name = "Moment shadow maps in 32 bits"
//! storage = "rgba32f"
//! depth_bias = 2
//! moment_bias = 3e-7
//! bleed = 0.02
//! order = 2

#include "lib/moments.glsl"

vec4 encode_depth(float depth, float near_depth) {
    return msm_moments(depth);
}

float shadow_intensity(vec4 texel, float depth) {
    return msm_hamburger(msm_bias_32(texel, shadow.moment_bias), depth);
}

#include "shadows/filtered_lookup.glsl"
