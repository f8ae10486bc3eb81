// Moment shadow maps whose solver knows that no depth lies outside the range.
#include "lib/moments.glsl"

vec4 encode_depth(float depth, float near_depth) {
    return msm_quantize(msm_moments(depth));
}

float shadow_intensity(vec4 texel, float depth) {
    return msm_hausdorff(msm_bias_16(msm_dequantize(texel), shadow.moment_bias), depth);
}

#include "shadows/filtered_lookup.glsl"
