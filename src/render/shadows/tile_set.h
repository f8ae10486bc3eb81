#pragma once

#include "core/image.h"
#include "gl/raster_state.h"

namespace gnomon {

/// How a shadow view is divided into square tiles. The last row and column may be cut off by the view's edge.
struct TileGrid {
    int resolution = 0;
    int tile_size = 0;
    int border = 0;  // Texels before the first tile.
};

/// A set of a view's tiles. All coordinates are in texels.
class TileSet {
public:
    explicit TileSet(const TileGrid& grid)
        : grid_(grid), deepest_(ivec2((grid.resolution - grid.border - 1) / grid.tile_size + 1), -infinity) {}

    /// The whole view, as one tile.
    explicit TileSet(int resolution) : TileSet({resolution, resolution}) { add(ivec2(0), infinity); }

    /// Casters behind the light-space depth `deepest` cannot change the tile.
    void add(ivec2 corner, float deepest) {
        const ivec2 tile = tile_at(corner);
        deepest_.at(tile.x, tile.y) = std::max(deepest_.at(tile.x, tile.y), deepest);
        bounds_ = {glm::min(bounds_.low, corner), glm::max(bounds_.high, corner + grid_.tile_size)};
    }

    /// The box may lie outside the view.
    bool touches_box(vec2 low, vec2 high, float nearest) const {
        const ivec2 first = glm::max(tile_at(low), 0), last = glm::min(tile_at(high), deepest_.width - 1);
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) {
                if (deepest_.at(x, y) > nearest) return true;
            }
        }
        return false;
    }

    /// The tiles' bounds grown by `margin`, within the view.
    gl::Rectangle bounds(int margin) const {
        return {glm::max(bounds_.low - margin, 0), glm::min(bounds_.high + margin, grid_.resolution)};
    }

private:
    ivec2 tile_at(vec2 texel) const {
        const vec2 tile = glm::floor((texel - vec2(grid_.border)) / vec2(grid_.tile_size));
        return glm::clamp(tile, vec2(-1), vec2(deepest_.size()));
    }

    TileGrid grid_;
    Image<float> deepest_;
    gl::Rectangle bounds_{ivec2(grid_.resolution), ivec2(0)};
};

}  // namespace gnomon
