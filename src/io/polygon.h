#pragma once

#include <span>

#include "scene/model.h"

namespace gnomon {

/// Twice the vector area of a polygon.
dvec3 polygon_normal(std::span<const dvec3> corners);

/// Triangles over the corners' indices, wound as the polygon is. It may be concave, and touch itself.
void triangulate(std::span<const dvec3> corners, std::vector<uvec3>& triangles);

/// Makes a primitive keep Mesh's promises: drops triangles without area and unused vertices, and mends normals.
/// Returns how many triangles had a corner that is not finite.
size_t repair(Primitive& primitive, const Material& material);

}  // namespace gnomon
