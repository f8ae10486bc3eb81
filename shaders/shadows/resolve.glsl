// The multisample resolve: from a texel's depth samples to its unblurred moments.
#include "shadows/technique.glsl"
#include "shadows/view.glsl"

layout(std430, binding = tiles_buffer) readonly buffer Tiles { FilterTile tiles[]; };

layout(binding = translucent_sum_unit) uniform sampler2D translucent_sum;
layout(binding = translucent_weight_unit) uniform sampler2D translucent_weight;

vec4 resolve(ivec2 texel, float box_centre) {
    texel = clamp(texel, 0, view.resolution - 1);
    // Encode first, then average: the mean of the powers is not the power of the mean.
    vec4 sum = vec4(0.0);
    for (int i = 0; i < DEPTH_SAMPLES; ++i) {
        float depth = moment_depth(buffer_sample(ivec3(texel, view.layer), i), box_centre);
        sum += encode_depth(depth, view.near_depth);
    }
    vec4 opaque = sum / float(DEPTH_SAMPLES);
#if TRANSLUCENT_CASTERS
    float optical_depth = texelFetch(translucent_weight, texel, 0).r;
    if (optical_depth > 0.0) {
        return mix(texelFetch(translucent_sum, texel, 0) / optical_depth, opaque, exp(-optical_depth));
    }
#endif
    return opaque;
}

bool is_in_map(ivec2 texel) {
    return all(lessThan(texel, ivec2(view.resolution)));
}
