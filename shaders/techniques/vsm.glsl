// Variance shadow maps (Donnelly and Lauritzen, I3D 2006). The moment bias is the least variance.
//
//! name = "Variance shadow maps: two moments"
//! storage = "rg32f"
//! depth_bias = 0.8
//! normal_bias = 0.05
//! moment_bias = 1e-6
//! bleed = 0.2
//! order = 8

vec4 encode_depth(float depth, float near_depth) {
    return vec4(depth, depth * depth, 0.0, 0.0);
}

float shadow_intensity(vec4 texel, float depth) {
    float variance = max(fma(-texel.x, texel.x, texel.y), max(shadow.moment_bias, 1e-12));
    float behind = max(depth - texel.x, 0.0);
    return 1.0 - variance / (variance + behind * behind);
}

#include "shadows/filtered_lookup.glsl"
