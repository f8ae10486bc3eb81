#pragma once

#include "bake/texels/texels.h"

namespace gnomon::bake {

/// Gives each texel its sample point and normals, moves points out of solids, and finds the texels that are buried or
/// crossed by a wall.
void place_sample_points(TexelGrid& grid, const ProgressScope& scope);

/// Whether the ray hit a solid from inside, or the ground from below.
bool is_inside(const Atlas& atlas, const Hit& hit);

}  // namespace gnomon::bake
