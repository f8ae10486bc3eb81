// A cascade as a picture: its depth in grey, or its stored texels in colour.
#include "shadows/light_depth.glsl"
#include "lib/summed_area.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(location = 0) uniform int cascade;
layout(binding = 0, rgba8) writeonly uniform image2D picture;

#if SUMMED_AREA
layout(binding = shadow_map_unit) uniform usampler2DArray shadow_map;
#else
layout(binding = shadow_map_unit) uniform sampler2DArray shadow_map;
#endif

vec3 color_at(ivec2 texel) {
#if !STORED
    float depth = depth_from_buffer(buffer_sample(ivec3(texel, cascade), 0), shadow.cascades[cascade].near_depth);
    return vec3(0.5 + 0.5 * depth);
#elif SUMMED_AREA
    texel = max(texel, 1);
    return summed_area_mean(shadow_map, cascade, texel, texel + 1, summed_area_unit(2 * max_soft_radius + 2)).rgb;
#else
    // Exponential warps leave 0 to 1 by many powers of ten.
    vec3 stored = abs(texelFetch(shadow_map, ivec3(texel, cascade), 0).rgb);
    return mix(stored, fract(log(max(stored, 1.0)) / 40.0), greaterThan(stored, vec3(1.0)));
#endif
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(texel, imageSize(picture)))) imageStore(picture, texel, vec4(color_at(texel), 1.0));
}
