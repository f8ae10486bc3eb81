#pragma once

#include <functional>

#include "bake/texels/texels.h"

namespace gnomon::bake {

/// One value for each cell of the atlas.
template <typename Value>
using Plane = std::vector<Value>;

/// Scatters per-texel values into `plane` and fills the gutters. A texel that is not valid takes the value of valid
/// neighbours within the filter radius, and keeps its own if there are none. For float and vec3, which are
/// averaged, and for int32_t indices, which are copied from one neighbour.
template <typename Value>
void dilate(const TexelGrid& grid, const std::function<Value(size_t texel)>& value,
            const std::function<bool(size_t texel)>& is_valid, Plane<Value>& plane, const ProgressScope& scope);

}  // namespace gnomon::bake
