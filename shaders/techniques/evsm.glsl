// Exponential variance shadow maps (Lauritzen and McCool, "Layered Variance Shadow Maps", 2008), with both warps.
// The moment bias is the least variance, measured in depth.
//
//! name = "Exponential variance shadow maps"
//! storage = "rgba32f"
//! depth_bias = 1.2
//! normal_bias = 0.1
//! moment_bias = 1e-7
//! bleed = 0.1
//! order = 9

const vec2 exponents = vec2(40.0, -5.0);  // exp(2 * 40) still fits a float.

vec2 warp(float depth) {
    return sign(exponents) * exp(exponents * clamp(depth, -1.0, 1.0));
}

vec4 encode_depth(float depth, float near_depth) {
    vec2 warped = warp(depth);
    return vec4(warped, warped * warped);
}

float shadow_intensity(vec4 texel, float depth) {
    vec2 warped = warp(depth);
    vec2 least_deviation = sqrt(max(shadow.moment_bias, 1e-12)) * exponents * warped;
    vec2 variance = max(texel.zw - texel.xy * texel.xy, max(least_deviation * least_deviation, 2e-38));
    vec2 behind = max(warped - texel.xy, 0.0);
    vec2 lit = variance / (variance + behind * behind);
    return 1.0 - min(lit.x, lit.y);
}

#include "shadows/filtered_lookup.glsl"
