#pragma once

#include "bake/texels/texels.h"

namespace gnomon::bake {

/// Gives each texel its anchor and normals, pushes anchors out of solids, and finds which are buried or divided.
void place_anchors(Surfaces& surfaces, const Stage& stage);

/// Whether the ray met the inside of a solid, or the ground from below.
bool is_inside(const Atlas& atlas, const Hit& hit);

}  // namespace gnomon::bake
