// Reads what a technique has stored, from the sun's maps or from the lamps'. Positions are in the texels of the
// point's map.
#include "shadows/map_point.glsl"

layout(binding = shadow_map_unit) uniform sampler2DArray shadow_map;
#if LAMP_MAPS
layout(binding = lamp_map_unit) uniform sampler2DArray lamp_map;
#endif

// Interpolated, if the technique's texels may be.
vec4 stored_texel(MapPoint point, vec2 texel) {
#if LAMP_MAPS
    if (reads_lamp) return textureLod(lamp_map, map_uv(point, texel), 0.0);
#endif
    return textureLod(shadow_map, map_uv(point, texel), 0.0);
}

vec4 fetched_texel(MapPoint point, ivec2 texel) {
#if LAMP_MAPS
    if (reads_lamp) return texelFetch(lamp_map, map_texel(point, texel), 0);
#endif
    return texelFetch(shadow_map, map_texel(point, texel), 0);
}
