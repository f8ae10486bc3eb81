// From depth samples to one unfiltered texel, for the compute passes that work on a list of tiles in one cascade.
#include "shadows/light_depth.glsl"
#include "shadows/technique.glsl"

layout(location = 0) uniform int cascade;
layout(std430, binding = tiles_buffer) readonly buffer Tiles { ivec2 tile_corners[]; };

layout(binding = translucent_sum_unit) uniform sampler2D translucent_sum;
layout(binding = translucent_weight_unit) uniform sampler2D translucent_weight;

vec4 resolve(ivec2 texel) {
    texel = clamp(texel, 0, shadow.resolution - 1);
    // Encode first, then average: the mean of the powers is not the power of the mean.
    vec4 sum = vec4(0.0);
    for (int i = 0; i < DEPTH_SAMPLES; ++i) sum += encode_depth(sample_depth(texel, cascade, i), cascade);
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
    return all(lessThan(texel, ivec2(shadow.resolution)));
}
