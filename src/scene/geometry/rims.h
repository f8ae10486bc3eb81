#pragma once

#include <span>
#include <vector>

#include "core/math.h"

namespace gnomon {

/// The bounds of the holes in one welded mesh that are small beside their surface. Their rims may be rounded off.
std::vector<Bounds> small_rims(std::span<const vec3> points, std::span<const uvec3> triangles);

}  // namespace gnomon
