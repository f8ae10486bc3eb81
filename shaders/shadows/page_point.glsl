// The part of map_point.glsl that finds a point in the pages. src/render/shadows/pages/page_grid.h describes their grid.

layout(binding = page_table_unit) uniform isampler2D page_table;

#if LAMP_MAPS
layout(binding = lamp_table_unit) uniform isampler2D lamp_table;
#endif

ivec4 table_entry(ivec2 place) {
#if LAMP_MAPS
    if (reads_lamp) return texelFetch(lamp_table, place, 0);
#endif
    return texelFetch(page_table, place, 0);
}

// The table has 2^bits entries a side. Ask for this before the search's loop: if the loop is the sampler's first use,
// Zink on lavapipe crashes in a second search.
int table_bits() {
#if LAMP_MAPS
    if (reads_lamp) return findMSB(textureSize(lamp_table, 0).x);
#endif
    return findMSB(textureSize(page_table, 0).x);
}

float page_texel_size(int level) {
    return shadow.pages.unit * intBitsToFloat((level + 127) << 23);  // An exact power of two, which exp2 is not.
}

// Grazing faces may ask for finer pages than were marked for them, if they are too small to be found in the camera's
// depth. They then read the next level that has a page.
const int most_fallbacks = 2;

MapPoint locate_in_pages(Receiver receiver, int level, float normal_bias) {
    PageUniforms grid = shadow.pages;
    vec3 size = vec3(grid.stride, grid.stride, grid.box_step);
    int bits = table_bits();
    int last_level = level + most_fallbacks;
    int probe = 0;
    vec3 texels;
    vec3 page;
    ivec4 entry;
    bool again;
    // One loop both probes the table and falls back, which keeps a software renderer's code short.
    do {
        texels = receiver.position / page_texel_size(level) + receiver.normal * normal_bias;
        page = floor(texels / size + vec3(0.0, 0.0, 0.5));
        ivec4 key = ivec4(page, level + (receiver.dynamic_only ? dynamic_only_tag : 0)) + ivec4(page_offset, 0, 0);
        int index = page_hash(key, 2 * bits) + probe;
        entry = table_entry(ivec2(index, index >> bits) & ((1 << bits) - 1));
        bool is_other = entry.w != 0 && ivec4(entry.xyz, entry.w & ((1 << page_tag_bits) - 1)) != key;
        bool falls_back = entry.w == 0 && level < last_level;
        // A finished search stays where it is, since llvmpipe repeats its fetch while a neighbouring pixel goes on.
        probe = falls_back ? 0 : probe + int(is_other);
        level += falls_back ? 1 : 0;
        again = is_other || falls_back;
    } while (again);

    int slot = (entry.w >> page_tag_bits) - 1;
    vec3 within = texels - page * size;
    float depth_per_texel = 2.0 / grid.box_depth;
    return MapPoint(level, clamp(within.xy, 0.0, grid.stride) + grid.apron, (within.z - grid.box_shift) * depth_per_texel,
                    depth_per_texel, grid.near_depth, length(receiver.gradient), grid.sigma, ivec3(page), slot);
}

// The stored page's lowest texel, and its layer.
ivec3 slot_corner(MapPoint point) {
    const uint per_row = uint(page_pool_side / tile_size);
    uint slot = uint(max(point.slot, 0));
    return ivec3(uvec2(slot % per_row, slot / per_row % per_row) * uint(tile_size), slot / (per_row * per_row));
}

vec3 page_uv(MapPoint point, vec2 texel) {
    // Rounding to the 1/256 of a texel that samplers resolve makes the sum exact, and so the same in every slot.
    vec3 corner = vec3(slot_corner(point));
    return vec3((corner.xy + floor(texel * 256.0 + 0.5) / 256.0) / float(page_pool_side), corner.z);
}

ivec3 page_texel(MapPoint point, ivec2 texel) {
    return slot_corner(point) + ivec3(clamp(texel, 0, tile_size - 1), 0);
}
