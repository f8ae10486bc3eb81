#include "render/shadows/tile_set.h"

#include <algorithm>
#include <functional>

#include "render/uniforms.h"

namespace gnomon {

using glsl::tile_size;

TileSet::TileSet(int resolution, bool full)
    : resolution_(resolution), side_((resolution + tile_size - 1) / tile_size), members_(side_ * side_, full ? 1 : 0) {}

gl::Rectangle TileSet::tiles_under(vec2 low, vec2 high) const {
    const auto tile = [this](vec2 texel) {
        return ivec2(glm::clamp(glm::floor(texel / static_cast<float>(tile_size)), -1.0F, static_cast<float>(side_)));
    };
    return {glm::max(tile(low), 0), glm::min(tile(high) + 1, side_)};
}

void TileSet::add_box(vec2 low, vec2 high) {
    const gl::Rectangle tiles = tiles_under(low, high);
    for (int y = tiles.low.y; y < tiles.high.y; ++y) {
        for (int x = tiles.low.x; x < tiles.high.x; ++x) members_[y * side_ + x] = 1;
    }
}

bool TileSet::touches_box(vec2 low, vec2 high) const {
    const gl::Rectangle tiles = tiles_under(low, high);
    for (int y = tiles.low.y; y < tiles.high.y; ++y) {
        for (int x = tiles.low.x; x < tiles.high.x; ++x) {
            if (members_[y * side_ + x] != 0) return true;
        }
    }
    return false;
}

TileSet& TileSet::operator|=(const TileSet& other) {
    std::ranges::transform(members_, other.members_, members_.begin(), std::logical_or());
    return *this;
}

TileSet& TileSet::operator-=(const TileSet& other) {
    std::ranges::transform(members_, other.members_, members_.begin(), std::greater());
    return *this;
}

bool TileSet::empty() const {
    return std::ranges::find(members_, 1) == members_.end();
}

std::vector<ivec2> TileSet::corners() const {
    std::vector<ivec2> found;
    for (int index = 0; index < side_ * side_; ++index) {
        if (members_[index] != 0) found.push_back(ivec2(index % side_, index / side_) * tile_size);
    }
    return found;
}

gl::Rectangle TileSet::bounds(int margin) const {
    gl::Rectangle box{ivec2(resolution_), ivec2(0)};
    for (const ivec2& corner : corners()) {
        box.low = glm::min(box.low, glm::max(corner - margin, 0));
        box.high = glm::max(box.high, glm::min(corner + tile_size + margin, resolution_));
    }
    return box;
}

}  // namespace gnomon
