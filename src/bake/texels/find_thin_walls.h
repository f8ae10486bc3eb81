#pragma once

#include "bake/texels/texels.h"

namespace gnomon::bake {

/// Finds the straight walls that stand on a chart with a room on one side, and are thin enough for a filter to read
/// across them.
std::vector<ThinWall> find_thin_walls(const TexelGrid& grid, const ProgressScope& scope);

}  // namespace gnomon::bake
