// Each island of a model's own UVs is baked as a chart with a full gutter, however close its author put the next one.
// own_pages.h then puts the texels back where the author has them.
#pragma once

#include "bake/unwrap/own_uvs.h"

namespace gnomon::bake {

/// A box's edges need not lie on texel centres here, so the filter reads two texels past them.
inline constexpr int own_gutter = 2;

/// The first texel and the size of the box that holds these texel coordinates and their gutter.
std::pair<ivec2, ivec2> box_with_gutter(const Bounds& texels);

/// With their footprints.
std::vector<FlatChart> make_own_charts(const Geometry& geometry, std::span<const UvSquare> squares);

}  // namespace gnomon::bake
