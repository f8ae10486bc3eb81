#include "render/shadows/tile_set.h"

#include <algorithm>

namespace gnomon {

TileSet::TileSet(const TileGrid& grid, bool full)
    : grid_(grid),
      side_((grid.resolution - grid.border + grid.tile_size - 1) / grid.tile_size),
      deepest_(side_ * side_, full ? infinity : absent) {}

gl::Rectangle TileSet::tiles_under(vec2 low, vec2 high) const {
    const auto tile = [this](vec2 texel) {
        return ivec2(glm::clamp(glm::floor((texel - vec2(grid_.border)) / vec2(grid_.tile_size)), -1.0F,
                                static_cast<float>(side_)));
    };
    return {glm::max(tile(low), 0), glm::min(tile(high) + 1, side_)};
}

void TileSet::add_box(vec2 low, vec2 high, float deepest) {
    const gl::Rectangle tiles = tiles_under(low, high);
    for (int y = tiles.low.y; y < tiles.high.y; ++y) {
        for (int x = tiles.low.x; x < tiles.high.x; ++x)
            deepest_[y * side_ + x] = std::max(deepest_[y * side_ + x], deepest);
    }
}

bool TileSet::touches_box(vec2 low, vec2 high, float nearest) const {
    const gl::Rectangle tiles = tiles_under(low, high);
    for (int y = tiles.low.y; y < tiles.high.y; ++y) {
        for (int x = tiles.low.x; x < tiles.high.x; ++x) {
            if (deepest_[y * side_ + x] > nearest) return true;
        }
    }
    return false;
}

int TileSet::size() const {
    return static_cast<int>(std::ssize(deepest_) - std::ranges::count(deepest_, absent));
}

std::vector<ivec2> TileSet::corners() const {
    std::vector<ivec2> found;
    for (int index = 0; index < side_ * side_; ++index) {
        if (deepest_[index] != absent)
            found.push_back(ivec2(index % side_, index / side_) * grid_.tile_size + grid_.border);
    }
    return found;
}

gl::Rectangle TileSet::bounds(int margin) const {
    gl::Rectangle box{ivec2(grid_.resolution), ivec2(0)};
    for (const ivec2& corner : corners()) {
        box.low = glm::min(box.low, glm::max(corner - margin, 0));
        box.high = glm::max(box.high, glm::min(corner + grid_.tile_size + margin, grid_.resolution));
    }
    return box;
}

}  // namespace gnomon
