#include "scene/geometry/triangle_pieces.h"

#include <algorithm>
#include <optional>

#include "core/error.h"

namespace gnomon {
namespace {

double distance_at(const TriangleCorners& triangle, const dvec3& weights, const dvec3& point) {
    return glm::distance(dmat3(triangle[0], triangle[1], triangle[2]) * weights, point);
}

double area_of(const TriangleCorners& triangle) {
    return glm::length(glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0])) / 2;
}

dvec3 nearest_weights_on_edges(const TriangleCorners& triangle, const dvec3& point) {
    dvec3 best(1, 0, 0);
    double least = infinity;
    for (int from = 0; from < 3; ++from) {
        const int to = (from + 1) % 3;
        const dvec3 edge = triangle[to] - triangle[from];
        const double square = glm::dot(edge, edge);
        const double share = square > 0 ? std::clamp(glm::dot(point - triangle[from], edge) / square, 0.0, 1.0) : 0;
        const double distance = glm::distance(triangle[from] + share * edge, point);
        if (!(distance < least)) continue;
        least = distance;
        best = dvec3(0);
        best[from] = 1 - share;
        best[to] = share;
    }
    return best;
}

/// A point that is nearly on an edge is put on it, so that both of the edge's triangles agree and no crack opens.
std::optional<dvec3> weights_within(const TriangleCorners& whole, const dvec3& point, int likely_corner) {
    for (int turn = 0; turn < 3; ++turn) {
        const int corner = (likely_corner + turn) % 3;
        if (whole[corner] == point) return dmat3(1)[corner];
    }
    constexpr double roundings = 16;  // An edge may have been halved that often, in floats.
    const double tolerance = roundings * std::numeric_limits<float>::epsilon() *
                             std::max({glm::length(whole[0]), glm::length(whole[1]), glm::length(whole[2])});
    for (const auto nearest : {nearest_weights_on_edges, nearest_weights}) {
        const dvec3 weights = nearest(whole, point);
        if (distance_at(whole, weights, point) <= tolerance) return weights;
    }
    return std::nullopt;
}

std::optional<mat3> corners_within(const TriangleCorners& whole, const TriangleCorners& piece) {
    mat3 corners(0);
    for (int corner = 0; corner < 3; ++corner) {
        const std::optional<dvec3> weights = weights_within(whole, piece[corner], corner);
        if (!weights) return std::nullopt;
        corners[corner] = *weights;
    }
    return corners;
}

}  // namespace

dvec3 nearest_weights(const TriangleCorners& triangle, const dvec3& point) {
    const dvec3 first = triangle[1] - triangle[0];
    const dvec3 second = triangle[2] - triangle[0];
    const dvec3 normal = glm::cross(first, second);
    if (const double square = glm::dot(normal, normal); square > 0) {
        const double u = glm::dot(glm::cross(point - triangle[0], second), normal) / square;
        const double v = glm::dot(glm::cross(first, point - triangle[0]), normal) / square;
        if (u >= 0 && v >= 0 && u + v <= 1) return {1 - u - v, u, v};
    }
    return nearest_weights_on_edges(triangle, point);
}

std::vector<Piece> locate_pieces(std::span<const TriangleCorners> wholes, std::span<const TriangleCorners> pieces) {
    std::vector<Piece> located;
    located.reserve(pieces.size());
    size_t current = 0;
    double covered = 0;  // Of the current whole. It tells coincident wholes apart, such as a sheet's two sides.
    for (const TriangleCorners& piece : pieces) {
        const double area = area_of(piece);
        const bool is_full = !located.empty() && covered + area / 2 >= area_of(wholes[current]);
        std::optional<mat3> corners;
        for (size_t step = 0; step < wholes.size() && !corners; ++step) {
            const size_t index = (current + step + (is_full ? 1 : 0)) % wholes.size();
            corners = corners_within(wholes[index], piece);
            if (!corners) continue;
            covered = (index == current ? covered : 0) + area;
            current = index;
        }
        if (!corners) fail("triangle {} of a mesh is not on its model's surface", located.size());
        located.push_back({static_cast<uint32_t>(current), *corners});
    }
    return located;
}

}  // namespace gnomon
