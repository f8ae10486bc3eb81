// Simpler versions of a mesh for the shadow maps, each with a proven bound on how far it strays.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/math.h"

namespace gnomon {

struct SimplerMesh {
    std::vector<uint32_t> indices;
    /// No point of it is farther than this from the full mesh, nor any point of the full mesh from it. So no shadow's
    /// edge moves farther.
    float error = 0;
};

/// At most `most` versions of a few hundred welded triangles, ever coarser. All keep the border, so that no light
/// leaks between clusters, and the area of each connected part, so that wires thinner than `error` keep their shade.
std::vector<SimplerMesh> simpler_meshes(std::span<const vec3> positions, std::span<const uint32_t> indices,
                                        size_t most);

}  // namespace gnomon
