#include "scene/geometry/painters_order.h"

#include <algorithm>

namespace gnomon {
namespace {

/// A triangle as the eye sees it.
struct SeenTriangle {
    std::array<vec3, 3> corners;
    std::array<vec4, 4> planes{};  // Its own, and one through the eye and each edge. What it hides is above all four.

    SeenTriangle(const std::array<vec3, 3>& triangle, const Viewpoint& view) : corners(triangle) {
        const auto ray = [&](const vec3& point) {
            return view.orthographic ? vec3(view.forward) : point - vec3(view.eye);
        };
        const vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
        const float side = glm::dot(normal, ray(corners[0])) < 0 ? -1 : 1;
        for (int index = 0; index < 4; ++index) {
            const vec3& point = corners[index % 3];
            const vec3 up = side * (index == 3 ? normal : glm::cross(ray(point), corners[(index + 1) % 3] - point));
            const vec3 unit = up / std::max(glm::length(up), 1e-30F);
            planes[index] = {unit, -glm::dot(unit, point)};
        }
    }

    /// Whether no corner of `other` is above the plane, or with a `side` of -1 below it.
    bool excludes(const SeenTriangle& other, int plane, float side = 1) const {
        const float tolerance = 1e-4F * glm::distance(corners[0], corners[1]);
        return std::ranges::all_of(other.corners, [&](const vec3& corner) {
            return side * glm::dot(planes[plane], vec4(corner, 1)) <= tolerance;
        });
    }

    /// The tests of Newell, Newell and Sancha (1972). Triangles that cut through each other hide neither.
    bool hides(const SeenTriangle& other) const {
        for (int edge = 0; edge < 3; ++edge) {
            if (excludes(other, edge) || other.excludes(*this, edge)) return false;
        }
        return !excludes(other, 3) && (excludes(other, 3, -1) || other.excludes(*this, 3));
    }
};

}  // namespace

std::vector<size_t> painters_order(std::span<const std::array<vec3, 3>> triangles, const Viewpoint& view) {
    std::vector<SeenTriangle> seen;
    for (const std::array<vec3, 3>& triangle : triangles) seen.emplace_back(triangle, view);
    std::vector<size_t> order;
    std::vector<bool> is_taken(seen.size());
    const auto take = [&](const auto& self, size_t index) -> void {
        is_taken[index] = true;
        for (size_t other = 0; other < seen.size(); ++other) {
            if (!is_taken[other] && seen[index].hides(seen[other])) self(self, other);
        }
        order.push_back(index);
    };
    for (size_t index = 0; index < seen.size(); ++index) {
        if (!is_taken[index]) take(take, index);
    }
    return order;
}

}  // namespace gnomon
