// What the techniques that compare raw depth share.
#include "shadows/stored_texels.glsl"

layout(binding = shadow_compare_unit) uniform sampler2DArrayShadow shadow_compare;
#if PAGES_BESIDE_CASCADES
layout(binding = page_compare_unit) uniform sampler2DArrayShadow page_compare;
#endif

float depth_at(MapPoint point, vec2 texel) {
    return depth_from_buffer(stored_texel(point, texel).r, point.near_depth);
}

// Receiver-plane depth bias for a tap at an offset in texels (Isidoro, "Shadow Mapping: GPU-based Tips and Techniques",
// 2006). It only moves towards the light: followed the other way, the plane would pass behind the walls that it meets.
float plane_offset(Receiver receiver, MapPoint point, vec2 offset) {
    return min(dot(receiver.gradient, offset), 0.0) * point.depth_per_texel;
}

// Hardware percentage-closer filtering: four comparisons, blended bilinearly.
float lit_share(MapPoint point, vec2 texel, float buffer_depth) {
    vec4 place = vec4(map_uv(point, texel), buffer_depth);
#if PAGES_BESIDE_CASCADES
    if (reads_pages) return textureGrad(page_compare, place, vec2(0.0), vec2(0.0));
#endif
    return textureGrad(shadow_compare, place, vec2(0.0), vec2(0.0));
}

float shadow_intensity(vec4 texel, float depth) {
    return depth > texel.x ? 1.0 : 0.0;
}
