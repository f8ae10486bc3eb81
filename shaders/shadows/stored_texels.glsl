// Reads what a technique has stored, from cascades or from pages. Positions are in the texels of the
// point's map.
#include "shadows/map_point.glsl"

layout(binding = shadow_map_unit) uniform sampler2DArray shadow_map;
#if PAGES_BESIDE_CASCADES
layout(binding = page_map_unit) uniform sampler2DArray page_map;
#endif

// Interpolated, if the technique's texels may be.
vec4 stored_texel(MapPoint point, vec2 texel) {
#if PAGES_BESIDE_CASCADES
    if (reads_pages) return textureLod(page_map, map_uv(point, texel), 0.0);
#endif
    return textureLod(shadow_map, map_uv(point, texel), 0.0);
}

vec4 fetched_texel(MapPoint point, ivec2 texel) {
#if PAGES_BESIDE_CASCADES
    if (reads_pages) return texelFetch(page_map, map_texel(point, texel), 0);
#endif
    return texelFetch(shadow_map, map_texel(point, texel), 0);
}
