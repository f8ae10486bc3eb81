// The part of map_point.glsl that finds a point in the pages. src/render/pages/page_grid.h describes their grid.
#include "pages/requests.glsl"

layout(binding = page_table_image, rgba32i) readonly uniform iimage2D page_table;

#if defined(VIEW_CASCADES)
bool has_missed_page = false;
#endif

float page_texel_size(PageUniforms grid, int level) {
    return grid.unit * intBitsToFloat((level + 127) << 23);  // An exact power of two, which exp2 is not.
}

int slot_of(ivec4 key) {
    int bits = findMSB(imageSize(page_table).x);
    int index = page_hash(key, 2 * bits);
    ivec4 entry;
    bool is_other;
    int probes = 0;
    do {
        entry = imageLoad(page_table, ivec2(index, index >> bits) & ((1 << bits) - 1));
        is_other = entry.w != 0 && ivec4(entry.xyz, entry.w & page_tag_mask) != key;
        // A finished search stays where it is, since llvmpipe repeats its fetch while a neighbouring pixel goes on.
        index += int(is_other);
    } while (is_other && ++probes < most_probes);
    return (is_other ? 0 : entry.w >> page_tag_bits) + missing_page;
}

ivec4 key_of(Receiver receiver, MapPoint point) {
    return ivec4(point.page.xy + space_offset(receiver.space), point.page.z, point.level + receiver.kind);
}

// All but the slot.
MapPoint place_in_pages(Receiver receiver, int level, float normal_bias) {
    PageUniforms grid = receiver.grid;
    float texel_size = page_texel_size(grid, level);
    vec3 size = vec3(grid.stride, grid.stride, grid.box_step);
    precise vec3 texels = receiver.position * (1.0 / texel_size) + receiver.normal * normal_bias;
    precise vec3 page = floor(texels * (1.0 / size.xxz) + vec3(0.0, 0.0, 0.5));
    vec3 within = texels - page * size;
    float depth_per_texel = 2.0 / grid.box_depth;
    return MapPoint(level, clamp(within.xy, 0.0, grid.stride) + grid.apron, (within.z - grid.box_shift) * depth_per_texel,
                    depth_per_texel, grid.near_depth, length(receiver.gradient), grid.sigma, ivec3(page), missing_page,
                    texel_size);
}

// A marking pass runs the shading pass's own look-ups, and here asks for each page that they read.
MapPoint locate_in_pages(Receiver receiver, int level, float normal_bias) {
    MapPoint point = place_in_pages(receiver, level, normal_bias);
#if MARKING
    vec2 within = point.texel - receiver.grid.apron;
    vec2 margin = vec2(shadow.detail.filter_margin);
    ivec2 side = ivec2(lessThan(receiver.grid.stride - within, margin)) - ivec2(lessThan(within, margin));
    if (receiver.need != seen_in_doubt || receiver.kind != static_page) side = ivec2(0);
    ivec2 next = ivec2(0);
    do {
        request_page(key_of(receiver, point) + ivec4(next, 0, 0), next == ivec2(0) ? receiver.need : near_doubt);
        next = next.x != side.x ? ivec2(side.x, next.y) : ivec2(0, next.y != side.y ? side.y : 0);
    } while (next != ivec2(0));
#endif
    point.slot = slot_of(key_of(receiver, point));
#if defined(VIEW_CASCADES)
    has_missed_page = has_missed_page || point.slot == missing_page;
#endif
    return point;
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
