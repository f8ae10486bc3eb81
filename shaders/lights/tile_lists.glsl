// The lamps and the occluders that reach each tile of the picture. list_by_tile.comp makes the lists.
#include "forward/camera.glsl"

#if LAMPS || OCCLUDERS
// Both come in groups of 32. A list holds, for each group that reaches the tile, a bit for each member that does and the
// group's first index. It ends with no bits. A tile's occluders follow its lamps. The occluders themselves come first,
// since OpenGL promises a shader only eight blocks, images and outputs together. They are not declared as an array of
// structures, because some compilers take time for each element of one.
layout(std430, binding = tile_lists_buffer) buffer TileLists { uvec2 tile_lists[]; };

OccluderUniforms occluder_at(int index) {
    vec4 v[vectors_per_occluder];
    for (int i = 0; i < vectors_per_occluder; ++i) {
        int at = 2 * (index * vectors_per_occluder + i);
        v[i] = uintBitsToFloat(uvec4(tile_lists[at], tile_lists[at + 1]));
    }
    return OccluderUniforms(v[0].xyz, v[0].w, vec4[](v[1], v[2], v[3]), v[4].xyz, v[4].w, v[5], v[6].x, v[6].y, v[6].z,
                            v[6].w);
}

int list_length(int count) {
    return (count + 31) / 32 + 1;
}

int lamp_list_start(ivec2 tile) {
    int per_tile = list_length(camera.lamp_count) + list_length(camera.occluder_count);
    return 2 * vectors_per_occluder * most_occluders + (tile.y * camera.tiles_per_row + tile.x) * per_tile;
}

int occluder_list_start(ivec2 tile) {
    return lamp_list_start(tile) + list_length(camera.lamp_count);
}

struct TileList {
    uint bits;  // 0 at the end.
    uint first;
    int index;
};

TileList list_from(int index) {
    return TileList(tile_lists[index].x, tile_lists[index].y, index);
}

int next_entry(inout TileList list) {
    int entry = int(list.first) + max(findLSB(list.bits), 0);
    list.bits &= list.bits - 1u;
    if (list.bits == 0u) list = list_from(list.index + 1);
    return entry;
}
#endif
