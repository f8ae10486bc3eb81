// What a held slider does: marks on the pixels that it has changed and, with BAND, on the band of the fade.
#include "forward/camera.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(binding = 0) uniform sampler2D before;
layout(binding = 1) uniform sampler2D after;
layout(binding = 0, rgba8) writeonly uniform image2D marks;
layout(std430, binding = 0) buffer Blocks { uvec2 blocks[]; };  // For each work group: changed pixels, and their sum.

#if BAND
layout(binding = 2) uniform DEPTH_SAMPLER depth;
layout(location = 0) uniform vec2 band;  // The view depths at which it starts and ends.

// 0 before the band, 1 in it, 2 past it, and -1 in the sky.
int zone_at(ivec2 pixel) {
    float stored = texelFetch(depth, min(pixel, imageSize(marks) - 1), 0).r;
    float view_depth = view_depth_of(stored);
    return stored == 0.0 ? -1 : int(view_depth > band.x) + int(view_depth > band.y);
}
#endif

// The viewer's legend has the same colours.
void main() {
    const vec3 brighter = vec3(0.96, 0.41, 0.37), darker = vec3(0.2, 0.55, 1.0), in_band = vec3(0.75, 0.55, 0.92);
    const float least_change = 2.5 / 255.0;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(marks)))) return;
    vec4 mark = vec4(in_band, 0.0);
#if BAND
    ivec3 zones = ivec3(zone_at(pixel), zone_at(pixel + ivec2(2, 0)), zone_at(pixel + ivec2(0, 2)));
    bool is_border = zones != zones.xxx && all(greaterThanEqual(zones, ivec3(0)));
    mark.a = is_border ? 1.0 : zones.x == 1 ? 0.45 : 0.0;
#endif
    vec3 change = texelFetch(after, pixel, 0).rgb - texelFetch(before, pixel, 0).rgb;
    float most = min(max(abs(change.r), max(abs(change.g), abs(change.b))), 1.0);
    if (most > least_change) {
        if (mark.a < 1.0) mark = vec4(change.r + change.g + change.b > 0.0 ? brighter : darker, min(0.2 + 2.0 * most, 0.4));
        uint block = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
        atomicAdd(blocks[block].x, 1u);
        atomicAdd(blocks[block].y, uint(255.0 * most));
    }
    imageStore(marks, pixel, mark);
}
