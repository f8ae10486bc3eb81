#pragma once

#include <functional>

#include "bake/texels/texels.h"

namespace gnomon::bake {

/// A value per cell.
template <typename Value>
using Plane = std::vector<Value>;

/// Lays per-texel values out as a plane, with the gutters filled. A texel that is not `trusted` takes the value of
/// trusted neighbours within the filter's reach, and keeps its own where there are none. For float and vec3.
template <typename Value>
Plane<Value> dilate(const Surfaces& surfaces, const std::function<Value(size_t texel)>& value,
                    const std::function<bool(size_t texel)>& trusted, const Stage& stage);

}  // namespace gnomon::bake
