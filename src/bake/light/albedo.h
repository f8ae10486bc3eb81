#pragma once

#include "bake/texels/texels.h"

namespace gnomon::bake {

/// Each texel's mean base colour, weighted by opacity.
std::vector<vec3> find_albedos(const TexelGrid& grid, const ProgressScope& scope);

}  // namespace gnomon::bake
