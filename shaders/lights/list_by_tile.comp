// Lists the lamps and the occluders that may reach each tile of the picture: see tile_lists.glsl.
#include "forward/occluders.glsl"
#include "lights/light_list.glsl"

layout(local_size_x = tile_lists_per_group) in;
layout(binding = depth_blocks_unit) uniform sampler2D depth_blocks;  // See culling/depth_blocks.comp.
layout(location = 0) uniform vec2 blended_depths;  // The view depths between which all blended surfaces lie.

// The part of the view that a tile shows: between four planes and two view depths, and within a sphere.
struct TileVolume {
    vec4 sides[4];
    vec2 depths;
    vec3 centre;
    float radius;
};

TileVolume volume_of(ivec2 tile, vec2 depths) {
    vec2 size = float(depth_block_size) / camera.size;
    vec2 middle = (vec2(tile) + 0.5) * size;
    TileVolume volume;
    volume.depths = depths;
    volume.centre = camera_point(middle, 0.5 * (depths.x + depths.y));
    volume.radius = 0.0;
    const vec2 corners[4] = {vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)};
    for (int i = 0; i < 4; ++i) {
        vec2 corner = middle + corners[i] * size;
        vec2 across = 2.0 * corner - 1.0;
        vec3 ray = camera.forward + (camera.orthographic != 0 ? vec3(0.0) : across.x * camera.right + across.y * camera.up);
        vec2 edge = corners[(i + 1) % 4] - corners[i];
        vec3 outwards = normalize(cross(ray, edge.x * camera.right + edge.y * camera.up));
        vec3 near = camera_point(corner, depths.x), far = camera_point(corner, depths.y);
        volume.sides[i] = vec4(outwards, dot(outwards, near));
        volume.radius = max(volume.radius, max(distance(near, volume.centre), distance(far, volume.centre)));
    }
    return volume;
}

const float slack = 1.001;  // For rounding.

bool touches(vec3 centre, float radius, TileVolume volume) {
    float depth = dot(centre - camera.eye, camera.forward);
    float outside = max(volume.depths.x - depth, depth - volume.depths.y);
    for (int i = 0; i < 4; ++i) outside = max(outside, dot(volume.sides[i].xyz, centre) - volume.sides[i].w);
    return max(outside, distance(volume.centre, centre) - slack * volume.radius) <= slack * radius;
}

bool reaches(LightUniforms light, TileVolume volume) {
    if (light.directional != 0) return true;
    if (!touches(light.position, light.range > 0.0 ? light.range : 1e30, volume)) return false;
    vec3 offset = volume.centre - light.position;
    float distance = length(offset);
    float radius = slack * volume.radius;
    if (light.cone.x == 0.0 || distance <= radius) return true;

    // The cone's angle and the sphere's angular radius are added. Their sum may pass a half turn.
    float cosine = -light.cone.y / light.cone.x;
    float sine = sqrt(max(1.0 - cosine * cosine, 0.0));
    if (cosine < 0.0 && radius >= sine * distance) return true;
    return dot(offset, light.direction) >= cosine * sqrt((distance - radius) * (distance + radius)) - sine * radius;
}

void main() {
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    if (tile.x >= camera.tiles_per_row) return;
    vec3 block = texelFetch(depth_blocks, tile, 0).xyz;
    vec2 depths = vec2(blended_depths.x, min(blended_depths.y, view_depth_of(block.x)));
    if (depths.x > depths.y) depths = vec2(3e38, 0.0);
    if (block.z > 0.0) depths = vec2(min(depths.x, view_depth_of(block.z)), max(depths.y, view_depth_of(block.y)));
    TileVolume volume = volume_of(tile, depths);
    int index = lamp_list_start(tile);
    for (int first = 0; first < camera.lamp_count && depths.x <= depths.y; first += 32) {
        uint bits = 0u;
        for (int i = 0; i < min(camera.lamp_count - first, 32); ++i) bits |= uint(reaches(lights[first + i], volume)) << i;
        if (bits != 0u) tile_lists[index++] = uvec2(bits, first);
    }
    tile_lists[index] = uvec2(0u);
    index = occluder_list_start(tile);
    for (int first = 0; first < camera.occluder_count && depths.x <= depths.y; first += 32) {
        uint bits = 0u;
        for (int i = 0; i < min(camera.occluder_count - first, 32); ++i) {
            OccluderUniforms occluder = occluder_at(first + i);
            bits |= uint(touches(occluder.centre, occluder.reach, volume)) << i;
        }
        if (bits != 0u) tile_lists[index++] = uvec2(bits, first);
    }
    tile_lists[index] = uvec2(0u);
}
