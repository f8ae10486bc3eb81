#pragma once

#include <cstdint>
#include <vector>

#include "gl/raster_state.h"

namespace gnomon {

/// A set of a shadow view's square tiles. All coordinates are in texels, and may lie outside the map.
class TileSet {
public:
    TileSet() = default;
    explicit TileSet(int resolution, bool full = false);

    void add_box(vec2 low, vec2 high);
    bool touches_box(vec2 low, vec2 high) const;

    TileSet& operator|=(const TileSet& other);
    TileSet& operator-=(const TileSet& other);

    bool empty() const;
    std::vector<ivec2> corners() const;
    /// The tiles' bounds grown by `margin`, within the map.
    gl::Rectangle bounds(int margin = 0) const;

private:
    gl::Rectangle tiles_under(vec2 low, vec2 high) const;

    int resolution_ = 0;
    int side_ = 0;
    std::vector<uint8_t> members_;
};

}  // namespace gnomon
