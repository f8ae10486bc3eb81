#pragma once

#include <cstdint>
#include <vector>

#include "gl/raster_state.h"
#include "render/uniforms.h"

namespace gnomon {

/// How a shadow view is divided into square tiles. The last row and column may be cut off by the view's edge.
struct TileGrid {
    int resolution = 0;
    int tile_size = glsl::tile_size;
    int border = 0;  // Texels before the first tile.
};

/// A set of a view's tiles. All coordinates are in texels, and may lie outside the view.
class TileSet {
public:
    TileSet() = default;
    explicit TileSet(const TileGrid& grid, bool full = false);

    void add_box(vec2 low, vec2 high);
    bool touches_box(vec2 low, vec2 high) const;

    TileSet& operator|=(const TileSet& other);
    TileSet& operator-=(const TileSet& other);

    bool empty() const;
    std::vector<ivec2> corners() const;
    /// The tiles' bounds grown by `margin`, within the view.
    gl::Rectangle bounds(int margin = 0) const;

private:
    gl::Rectangle tiles_under(vec2 low, vec2 high) const;

    TileGrid grid_;
    int side_ = 0;
    std::vector<uint8_t> members_;
};

}  // namespace gnomon
