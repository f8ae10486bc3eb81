// Variance shadow maps (Donnelly and Lauritzen, I3D 2006). The moment bias is the least variance.

vec4 encode_depth(float depth, float near_depth) {
    return vec4(depth, depth * depth, 0.0, 0.0);
}

float shadow_intensity(vec4 texel, float depth) {
    float variance = max(fma(-texel.x, texel.x, texel.y), max(shadow.moment_bias, 1e-12));
    float behind = max(depth - texel.x, 0.0);
    return 1.0 - variance / (variance + behind * behind);
}

#include "shadows/filtered_lookup.glsl"
