#pragma once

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

    /// Casters behind the light-space depth `deepest` cannot change these tiles.
    void add_box(vec2 low, vec2 high, float deepest = infinity);
    bool touches_box(vec2 low, vec2 high, float nearest = absent) const;

    int size() const;
    bool empty() const { return size() == 0; }
    std::vector<ivec2> corners() const;
    /// The tiles' bounds grown by `margin`, within the view.
    gl::Rectangle bounds(int margin = 0) const;

private:
    static constexpr float absent = -infinity;

    gl::Rectangle tiles_under(vec2 low, vec2 high) const;

    TileGrid grid_;
    int side_ = 0;
    std::vector<float> deepest_;  // By tile.
};

}  // namespace gnomon
