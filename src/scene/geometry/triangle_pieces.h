// Traces triangles back to those that they were cut from, so that any vertex attribute can follow them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/math.h"

namespace gnomon {

using TriangleCorners = std::array<dvec3, 3>;

template <typename Position>
std::vector<TriangleCorners> corners_of(std::span<const uvec3> triangles, const std::vector<Position>& positions) {
    std::vector<TriangleCorners> corners;
    corners.reserve(triangles.size());
    for (const uvec3& each : triangles) corners.push_back({positions[each.x], positions[each.y], positions[each.z]});
    return corners;
}

/// A triangle within another, or all of it.
struct Piece {
    uint32_t whole = 0;
    mat3 corners{1};  // Each column is a corner's barycentric weights in the whole.
};

/// The barycentric weights of the triangle's point that is nearest to `point`. The triangle may have no area.
dvec3 nearest_weights(const TriangleCorners& triangle, const dvec3& point);

/// One for each of `pieces`. It takes linear time if they come in the order of their wholes, of which some may have
/// none. Throws Error if a piece lies in no whole, to within the rounding of floats.
std::vector<Piece> locate_pieces(std::span<const TriangleCorners> wholes, std::span<const TriangleCorners> pieces);

}  // namespace gnomon
