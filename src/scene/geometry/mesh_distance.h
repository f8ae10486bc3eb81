#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/math.h"

namespace gnomon {

/// An upper bound on the Hausdorff distance between two small lists of triangles in a unit box: the farthest that any
/// point of either lies from the other. It is no less than `least`. None if it cannot be shown to be within `most`.
std::optional<float> mesh_distance(std::span<const vec3> points, std::span<const uint32_t> first,
                                   std::span<const uint32_t> second, float least, float most);

}  // namespace gnomon
