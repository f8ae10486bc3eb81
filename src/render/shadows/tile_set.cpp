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

TileSet& TileSet::operator-=(const TileSet& other) {
    std::ranges::transform(deepest_, other.deepest_, deepest_.begin(),
                           [](float own, float taken) { return taken == absent ? own : absent; });
    return *this;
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

std::vector<TileSet::Tile> TileSet::tiles(int margin) const {
    std::vector<Tile> found;
    for (const ivec2& corner : corners()) {
        const ivec2 tile = (corner - grid_.border) / grid_.tile_size;
        found.push_back({{corner - margin, corner + grid_.tile_size + margin}, deepest_[tile.y * side_ + tile.x]});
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

std::vector<TileSet> TileSet::compact_parts() const {
    // Bounds with fewer unused tiles are not worth a split, since the casters that cross it are drawn twice.
    constexpr int least_unused = 12;
    std::vector<TileSet> parts;
    std::vector<TileSet> waiting;
    if (!empty()) waiting.push_back(*this);
    while (!waiting.empty()) {
        TileSet part = std::move(waiting.back());
        waiting.pop_back();
        const gl::Rectangle box = part.bounds();
        const ivec2 tiles = box.size() / grid_.tile_size;
        if (tiles.x * tiles.y - part.size() < least_unused) {
            parts.push_back(std::move(part));
            continue;
        }
        const int axis = box.size().x >= box.size().y ? 0 : 1;
        vec2 middle = box.high;
        middle[axis] = static_cast<float>(box.low[axis] + box.high[axis] - grid_.tile_size) / 2;
        TileSet lower(grid_);
        lower.add_box(box.low, middle);
        TileSet upper = part;
        upper -= lower;
        part -= upper;
        waiting.push_back(std::move(upper));
        waiting.push_back(std::move(part));
    }
    return parts;
}

}  // namespace gnomon
