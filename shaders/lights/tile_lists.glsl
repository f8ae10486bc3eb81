// The lamps and the occluders that reach each tile of the picture. list_by_tile.comp makes the lists.
#include "forward/camera.glsl"

#if LAMPS || OCCLUDERS
// Both come in groups of 32. A list holds, for each group that reaches the tile, a bit for each member that does and the
// group's first index. It ends with no bits. A tile's occluders follow its lamps. The occluders themselves share the
// block, since OpenGL promises a shader only eight blocks, images and outputs together.
layout(std430, binding = tile_lists_buffer) buffer TileLists {
    OccluderUniforms occluders[most_occluders];
    uvec2 tile_lists[];
};

int list_length(int count) {
    return (count + 31) / 32 + 1;
}

int lamp_list_start(ivec2 tile) {
    return (tile.y * camera.tiles_per_row + tile.x) * (list_length(camera.lamp_count) + list_length(camera.occluder_count));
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
