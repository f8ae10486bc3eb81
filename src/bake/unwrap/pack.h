#pragma once

#include "bake/unwrap/flatten.h"

namespace gnomon::bake {

/// The pages are stacked into one tall image. Bounce-only charts follow the last page, and are not stored.
struct Pages {
    ivec2 size{0};
    int count = 0;
    int rows = 0;  // Of the tall image.

    size_t texels() const { return static_cast<size_t>(size.x) * rows; }
    size_t stored_cells() const { return static_cast<size_t>(size.x) * size.y * count; }
};

/// Sets each chart's corner so that no two footprints overlap. Small charts go into the holes of large ones.
Pages pack_charts(std::vector<FlatChart>& charts, int largest_page, const ProgressScope& scope);

}  // namespace gnomon::bake
