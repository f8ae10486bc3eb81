// Copies runs of indices, and gives no area to the triangles that cannot show. The others keep their order.
#include "common/uniforms.glsl"

layout(local_size_x = triangles_per_run) in;
layout(location = 0) uniform mat4 clip_from_eye;
layout(location = 1) uniform vec3 eye;
layout(location = 2) uniform ivec3 size;  // See farthest_depth.comp.
layout(location = 3) uniform ivec4 region;  // The lowest pixel that matters, and the one past the highest.
layout(location = 4) uniform vec2 slack;    // For rounding: a depth, and a share of the depth.
layout(binding = 0) uniform usampler2D farthest;
layout(std430, binding = tiles_buffer) readonly buffer Runs { TriangleRun runs[]; };
layout(std430, binding = result_buffer) writeonly buffer Result { uint culled[]; };
layout(std430, binding = mesh_buffers) readonly buffer Positions { float positions[]; };
layout(std430, binding = mesh_buffers + 1) readonly buffer PositionIndices { uint position_indices[]; };
layout(std430, binding = mesh_buffers + 2) readonly buffer Indices { uint indices[]; };

// In pixels and depth; w is not positive behind the eye.
vec4 project(int at) {
    uint first = 3u * position_indices[at];
    vec4 clip = clip_from_eye * vec4(vec3(positions[first], positions[first + 1u], positions[first + 2u]) - eye, 1.0);
    return vec4((0.5 + 0.5 * clip.xy / clip.w) * vec2(size.xy), clip.z / clip.w, clip.w);
}

bool may_show(vec4 first, vec4 second, vec4 third, bool double_sided) {
    if (min(first.w, min(second.w, third.w)) <= 0.0) return true;
    vec3 a = first.xyz, b = second.xyz, c = third.xyz;
    vec3 least = min(a, min(b, c)), greatest = max(a, max(b, c));

    // Floats are too coarse for the winding, the edges and the plane of a very thin or a very large triangle.
    const float thinnest = 0.02, largest = 16384.0;  // Pixels.
    const float snapping = 0.1;                      // By which the rasteriser may move a vertex, generously.
    vec3 normal = cross(b - a, c - a);
    float longest = max(greatest.x - least.x, greatest.y - least.y);
    bool is_precise = longest < largest && abs(normal.z) > thinnest * longest;
    if (!double_sided && is_precise && normal.z < 0.0) return false;
    vec2 low = max(least.xy - snapping, vec2(region.xy)), high = min(greatest.xy + snapping, vec2(region.zw) - 0.01);
    if (any(greaterThan(low, high))) return false;

    // Four linear functions of a cell's middle, each the greatest in the cell: the way into each edge, and the depth.
    const int square_size = occlusion_block_size * image_group_side;
    bool is_large = longest > float(2 * square_size);
    float side = float(is_large ? square_size : occlusion_block_size), reach = 0.5 * side + snapping;
    float turn = is_precise ? -sign(normal.z) : 0.0;
    vec4 per_x = vec4(turn * vec3(b.y - a.y, c.y - b.y, a.y - c.y), is_precise ? -normal.x / normal.z : 0.0);
    vec4 per_y = vec4(turn * vec3(a.x - b.x, b.x - c.x, c.x - a.x), is_precise ? -normal.y / normal.z : 0.0);
    vec4 at_a = vec4(0.0, -turn * normal.z, 0.0, is_precise ? a.z : greatest.z) + reach * (abs(per_x) + abs(per_y));
    float margin = slack.x + slack.y * abs(greatest.z);
    ivec2 first_cell = ivec2(low / side), last_cell = ivec2(high / side), cell = first_cell;
    bool shows;
    do {
        vec2 offset = (vec2(cell) + 0.5) * side - a.xy;
        vec4 values = at_a + per_x * offset.x + per_y * offset.y;
        float farthest_depth = uintBitsToFloat(~texelFetch(farthest, cell + ivec2(0, is_large ? size.z : 0), 0).r);
        shows = min(values.x, min(values.y, values.z)) >= 0.0 && min(values.w, greatest.z) + margin >= farthest_depth;
        cell = cell.x < last_cell.x ? cell + ivec2(1, 0) : ivec2(first_cell.x, cell.y + 1);
    } while (!shows && cell.y <= last_cell.y);
    return shows;
}

void main() {
    TriangleRun run = runs[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x];
    int at = 3 * int(gl_LocalInvocationID.x);
    if (at >= run.count) return;
    int first = run.first_position + at;
    bool shows = may_show(project(first), project(first + 1), project(first + 2), run.double_sided != 0);
    for (int i = at; i < at + 3; ++i) culled[run.first_index + i] = shows ? indices[run.first_index + i] : 0u;
}
