// The multisample resolve: from a texel's depth samples to its unblurred moments.
#include "shadows/technique.glsl"
#include "shadows/view.glsl"

layout(std430, binding = tiles_buffer) readonly buffer Tiles { FilterTile tiles[]; };

layout(binding = translucent_sum_unit) uniform sampler2D translucent_sum;
layout(binding = translucent_weight_unit) uniform sampler2D translucent_weight;

vec4 encode_buffer_value(float value, float box_centre) {
    return encode_depth(moment_depth(value, box_centre), view.near_depth);
}

vec4 with_translucent_casters(vec4 opaque, ivec2 texel) {
#if TRANSLUCENT_CASTERS
    float optical_depth = texelFetch(translucent_weight, texel, 0).r;
    if (optical_depth > 0.0) {
        return mix(texelFetch(translucent_sum, texel, 0) / optical_depth, opaque, exp(-optical_depth));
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
