// A cascade or a level of pages as a picture: its depth in grey or, if STORED, its stored texels in colour.
#include "lib/summed_area.glsl"
#include "shadows/light_depth.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(binding = 0, rgba8) writeonly uniform image2D picture;

#if SUMMED_AREA
layout(binding = shadow_map_unit) uniform usampler2DArray shadow_map;
#else
layout(binding = shadow_map_unit) uniform sampler2DArray shadow_map;
#endif

#if PAGES && STORED
// From the picture's texels to columns: an offset, and in z a scale. In w, the greys that a page's raw depth spans.
layout(location = 0) uniform vec4 mapping;
// Where each column's page is stored, and in w the bits of the grey of its raw depth 0. If it has no texels, z says why.
layout(binding = 0) uniform isampler2D columns;
#else
layout(location = 0) uniform int layer;
#endif

// Exponential warps leave 0 to 1 by many powers of ten.
vec3 stored_color(vec3 stored) {
    const float widest_exponent = 40.0;
    return mix(abs(stored), fract(log(max(abs(stored), 1.0)) / widest_exponent), greaterThan(abs(stored), vec3(1.0)));
}

vec3 color_at(ivec2 texel) {
#if !STORED
    float near_depth = PAGES != 0 ? -1.0 : shadow.cascades[layer].near_depth;
    return vec3(0.5 + 0.5 * depth_from_buffer(buffer_sample(ivec3(texel, layer), 0), near_depth));
#elif PAGES
    const vec3 all_lit = vec3(0.95, 0.9, 0.7);
    const vec3 all_dark = vec3(0.1, 0.12, 0.3);
    vec2 column = mapping.xy + (vec2(texel) + 0.5) * mapping.z;
    ivec4 place = texelFetch(columns, ivec2(column), 0);
    if (place.z < 0) return place.z == lit_page ? all_lit : place.z == dark_page ? all_dark : vec3(0.0);
    place.xy += ivec2(shadow.pages.apron + fract(column) * shadow.pages.stride);
    vec3 stored = texelFetch(shadow_map, place.xyz, 0).rgb;
    return RAW_DEPTH != 0 ? vec3(intBitsToFloat(place.w) + stored.r * mapping.w) : stored_color(stored);
#elif SUMMED_AREA
    texel = max(texel, 1);
    return summed_area_mean(shadow_map, layer, texel, texel + 1, summed_area_unit(2 * max_soft_radius + 2)).rgb;
#else
    return stored_color(texelFetch(shadow_map, ivec3(texel, layer), 0).rgb);
#endif
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(texel, imageSize(picture)))) imageStore(picture, texel, vec4(color_at(texel), 1.0));
}
