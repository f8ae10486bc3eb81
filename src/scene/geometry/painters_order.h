#pragma once

#include <array>
#include <span>
#include <vector>

#include "scene/viewpoint.h"

namespace gnomon {

/// The triangles' indices, so that each follows those that it hides. Otherwise they keep their order. The time grows
/// with the square of their number.
std::vector<size_t> painters_order(std::span<const std::array<vec3, 3>> triangles, const Viewpoint& view);

}  // namespace gnomon
