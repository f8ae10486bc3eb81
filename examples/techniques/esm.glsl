// Exponential shadow maps (Annen, Mertens, Seidel, Flerackers and Kautz, Graphics Interface 2008).
//
//! name = "Exponential shadow maps"
//! storage = "r32f"
//! depth_bias = 0.3
//! parameters.exponent = {default = 80, min = 1, max = 84, logarithmic = true, help = "More leaks less at contact."}

// Depth is at most 1, so exp(84) is the largest value, and a float still holds the sum of a texel's samples.
vec4 encode_depth(float depth, float near_depth) {
    return vec4(exp(parameters.exponent * depth));
}

float shadow_intensity(vec4 texel, float depth) {
    return 1.0 - min(texel.x * exp(-parameters.exponent * depth), 1.0);
}

#include "shadows/filtered_lookup.glsl"
