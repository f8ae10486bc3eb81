// No BVH can separate triangles that lie in one place, so a ray would test them all.
#pragma once

#include <span>

#include "scene/model/material.h"
#include "scene/model/mesh.h"

namespace gnomon {

/// For each mesh, the triangles that no ray needs: an earlier one has the same corners and winding, and stops the same
/// rays. Null meshes are skipped.
std::vector<std::vector<uint32_t>> find_duplicate_triangles(std::span<const Mesh* const> meshes,
                                                            std::span<const Material> materials);

}  // namespace gnomon
