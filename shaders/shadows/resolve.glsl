// The multisample resolve: from a texel's depth samples to its unblurred moments.
#include "shadows/technique.glsl"
#include "shadows/view.glsl"

layout(std430, binding = tiles_buffer) readonly buffer Tiles { FilterTile tiles[]; };

layout(binding = translucent_sum_unit) uniform sampler2D translucent_sum;

vec4 encode_buffer_value(float value, float box_centre) {
    return encode_depth(moment_depth(value, box_centre), view.near_depth);
}

// Exactly one pair of layers has the translucent casters' sums (Gaussian quadrature). They cover the opaque casters
// from back to front. That is exact for two layers, and behind any number.
vec4 with_translucent_casters(vec4 opaque, ivec2 texel) {
#if TRANSLUCENT_CASTERS
    vec4 sums = texelFetch(translucent_sum, texel, 0);
    if (sums.x > 0.0) {
        vec3 b = sums.yzw / sums.x;
        float variance = b.y - b.x * b.x;
        bool is_one_layer = variance <= 1e-6 * b.y;  // The rest is rounding.
        float skew = is_one_layer ? 0.0 : (b.z - b.x * b.y) / variance - 2.0 * b.x;
        float gap = is_one_layer ? 0.0 : sqrt(skew * skew + 4.0 * variance);
        vec2 depths = clamp(b.x + 0.5 * (skew + vec2(-gap, gap)), view.near_depth, 1.0);
        vec2 passed = exp(-sums.x * (0.5 + vec2(0.5, -0.5) * skew / max(gap, 1e-30)));
        vec4 behind = mix(encode_depth(depths.y, view.near_depth), opaque, passed.y);
        return mix(encode_depth(depths.x, view.near_depth), behind, passed.x);
    }
#endif
    return opaque;
}

// For the passes that go on to blur without storing this.
vec4 resolve(ivec2 texel, float box_centre) {
    texel = clamp(texel, 0, view.resolution - 1);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < DEPTH_SAMPLES; ++i) sum += encode_buffer_value(buffer_sample(ivec3(texel, view.layer), i), box_centre);
    return with_translucent_casters(sum / float(DEPTH_SAMPLES), texel);
}

bool is_in_map(ivec2 texel) {
    return all(lessThan(texel, ivec2(view.resolution)));
}
