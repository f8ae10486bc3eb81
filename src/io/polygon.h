#pragma once

#include <span>
#include <vector>

#include "core/math.h"

namespace gnomon {

/// The polygon's normal, with a length of twice its area.
dvec3 polygon_normal(std::span<const dvec3> corners);

/// Replaces `triangles` with a triangulation, as indices into `corners`, that keeps the polygon's winding. The polygon
/// may be concave and may touch itself.
void triangulate(std::span<const dvec3> corners, std::vector<uvec3>& triangles);

}  // namespace gnomon
