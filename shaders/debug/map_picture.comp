// A cascade or a level of pages as a picture: its depth in grey or, with MOMENTS, the mean and the spread under the filter.
#include "shadows/light_depth.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(binding = 0, rgba8) writeonly uniform image2D picture;
layout(location = 0) uniform int layer;
#if PAGES && MOMENTS
layout(location = 1) uniform vec3 mapping;       // From the picture's texels to columns of pages: an offset and a scale.
layout(binding = 0) uniform isampler2D columns;  // The slot of each column's page.
#endif

float grey_at(ivec2 texel) {
    float near_depth = PAGES != 0 ? -1.0 : shadow.cascades[layer].near_depth;
    return 0.5 + 0.5 * depth_from_buffer(buffer_sample(ivec3(clamp(texel, ivec2(0), imageSize(picture) - 1), layer), 0), near_depth);
}

// The viewer's legend has the same colours.
vec3 color_at(ivec2 texel) {
    if (MOMENTS == 0) return vec3(grey_at(texel));
#if PAGES && MOMENTS
    const vec3 all_lit = vec3(0.95, 0.9, 0.7), all_dark = vec3(0.1, 0.12, 0.3);
    int slot = texelFetch(columns, ivec2(mapping.xy + (vec2(texel) + 0.5) * mapping.z), 0).r;
    if (slot < 0) return slot == lit_page ? all_lit : slot == dark_page ? all_dark : vec3(0.0);
#endif
    const vec3 wide_spread = vec3(1.0, 0.45, 0.0);
    const int radius = 2;
    float centre = grey_at(texel);
    vec2 moments = vec2(0.0);
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x) {
            float offset = grey_at(texel + ivec2(x, y)) - centre;
            moments += vec2(offset, offset * offset) / float((2 * radius + 1) * (2 * radius + 1));
        }
    }
    float spread = sqrt(max(moments.y - moments.x * moments.x, 0.0));
    return mix(vec3(centre + moments.x), wide_spread, smoothstep(0.0, 0.06, spread));
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(texel, imageSize(picture)))) imageStore(picture, texel, vec4(color_at(texel), 1.0));
}
