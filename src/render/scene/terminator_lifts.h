#pragma once

#include "scene/mesh.h"

namespace gnomon {

/// For each triangle of `drawn`, how far its three corners lie below the smooth surface that the vertex normals of
/// `whole` describe, in metres. `drawn` is `whole` itself, or the baker's copy with triangles split in their order.
/// Shaders add the curve within each triangle: see `terminator_lift` in shaders/forward/forward.frag.
std::vector<vec3> corner_lifts(const Mesh& whole, const Mesh& drawn);

}  // namespace gnomon
