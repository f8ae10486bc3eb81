// What the techniques that compare raw depth share.
#include "shadows/map_point.glsl"

layout(binding = shadow_map_unit) uniform sampler2DArray shadow_map;
layout(binding = shadow_compare_unit) uniform sampler2DArrayShadow shadow_compare;

float stored_depth(vec2 texel, int layer) {
    return textureLod(shadow_map, vec3(texel / float(shadow.resolution), layer), 0.0).r;
}

float depth_at(vec2 texel, int layer) {
    return depth_from_buffer(stored_depth(texel, layer), layer);
}

// The receiver's own plane at an offset in texels (Isidoro, "Shadow Mapping: GPU-based Tips and Techniques", 2006).
// It only ever moves towards the light: followed away from it, the plane would dip behind walls that it meets.
float plane_offset(Receiver receiver, MapPoint point, vec2 offset) {
    return min(dot(receiver.gradient, offset), 0.0) * point.depth_per_texel;
}

// Four comparisons, blended bilinearly.
float lit_share(vec2 texel, int layer, float buffer_depth) {
    vec4 place = vec4(texel / float(shadow.resolution), layer, buffer_depth);
    return textureGrad(shadow_compare, place, vec2(0.0), vec2(0.0));
}

float shadow_intensity(vec4 texel, float depth) {
    return depth > texel.x ? 1.0 : 0.0;
}
