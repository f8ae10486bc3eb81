// One layout for all copies of a mesh. It is made of the largest copy's charts, so that copy and all of its size keep
// their texels exactly. Smaller copies get it scaled down, and the gutters are wide enough for the smallest.
#pragma once

#include "bake/instances/lit_shapes.h"
#include "bake/instances/source_charts.h"

namespace gnomon::bake {

/// A texel that a bicubic filter may read, and the nearest point of the mesh.
struct TileTexel {
    ivec2 position{0};
    uint32_t face = 0;
    vec3 weights{0};  // Barycentric.
    vec2 offset{0};   // From that point to the texel's centre.
};

/// The layout at one scale.
struct Tile {
    double scale = 1;
    FlatChart flat;  // Only its size and footprint.
    std::vector<TileTexel> texels;
};

struct SharedLayout {
    std::vector<FlatTriangle> faces;  // Like Faces, in the texels of a tile of scale 1.
    size_t largest = 0;               // A copy whose scale is 1.
    std::vector<int> steps;           // Per copy, its key in `tiles`.
    std::map<int, Tile> tiles;

    const Tile& tile_of(size_t copy) const { return tiles.at(steps[copy]); }
};

/// None if a tile would not fit on a page, or if sharing would waste millions of texels.
std::optional<SharedLayout> share_layout(std::span<const Faces> copies, const ivec2& page_size, int largest_page);

}  // namespace gnomon::bake
