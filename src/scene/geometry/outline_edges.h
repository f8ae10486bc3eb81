#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/math.h"

namespace gnomon {

/// A straight stretch of a mesh's border or of a crease, which can be the edge of a shadow.
struct OutlineEdge {
    vec3 from{0};
    vec3 to{0};
    /// Across the edge, along the outermost faces on it, and about as long as those are broad. Equal on a border.
    std::array<vec3, 2> into_faces{};
    float bow = 0;  // How far the mesh's own edges stray from it.
};

/// Those of the broadest surfaces come first. The triangles must be welded; their winding does not matter.
std::vector<OutlineEdge> outline_edges(std::span<const vec3> points, std::span<const uvec3> triangles);

}  // namespace gnomon
