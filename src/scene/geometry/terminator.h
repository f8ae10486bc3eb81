// The shadow terminator. A coarse mesh with smooth normals stands for a curved surface above its triangles. Where the
// light grazes a triangle, its neighbours shadow it although that surface is lit. So there the maps, the bake and the
// truth all lift the point along its normal, onto that surface.
#pragma once

#include "scene/model/mesh.h"

namespace gnomon {

/// The height in metres of the smooth surface over the point of a triangle's front that has these barycentric weights.
/// The matrices' columns are the corners and their normals.
///
/// It is the greater of two estimates, as in Cycles. A parabola suits a curved patch. Where the normals all lean one
/// way it is flat, and the point rises instead to the lowest of the planes that have a vertex normal and lie above all
/// three corners.
float terminator_height(const mat3& corners, const mat3& normals, const vec3& weights);

/// The first of those estimates alone. It is 0 at the corners.
float parabola_height(const mat3& corners, const mat3& normals, const vec3& weights);

/// For each triangle of `drawn`, its corners' heights. `drawn` is `whole`, or a copy whose triangles have been cut into
/// pieces, in their order. A piece's own `parabola_height` adds to these.
std::vector<vec3> corner_lifts(const Mesh& whole, const Mesh& drawn);

}  // namespace gnomon
