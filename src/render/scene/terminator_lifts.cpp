#include "render/scene/terminator_lifts.h"

#include <algorithm>

#include "render/uniforms.h"

namespace gnomon {
namespace {

struct SmoothTriangle {
    SmoothTriangle(const Mesh& mesh, size_t index) {
        for (int i = 0; i < 3; ++i) {
            corners[i] = mesh.positions[mesh.triangles[index][i]];
            normals[i] = mesh.normals[mesh.triangles[index][i]];
        }
    }

    dvec3 across() const { return glm::cross(corners[1] - corners[0], corners[2] - corners[0]); }

    /// The barycentric weights of the nearest point in its plane, moved into the triangle.
    dvec3 weights_at(const dvec3& point) const {
        const dvec3 normal = across();
        dvec3 weights;
        for (int i = 0; i < 3; ++i)
            weights[i] = glm::dot(normal, glm::cross(corners[(i + 1) % 3] - point, corners[(i + 2) % 3] - point));
        weights = glm::max(weights, 1e-300);
        return weights / (weights.x + weights.y + weights.z);
    }

    double distance_to(const dvec3& point) const { return glm::distance(corners * weights_at(point), point); }

    /// The greater of two estimates, as in Cycles. A parabola suits a curved patch. Where the normals all lean one way
    /// it is flat, and the point rises instead to the lowest of the planes that have a vertex normal and lie above all
    /// three corners.
    float lift_at(const dvec3& point) const {
        const dvec3 weights = weights_at(point);
        double parabola = 0;
        double envelope = infinity;
        for (int i = 0; i < 3; ++i) {
            const int next = (i + 1) % 3;
            parabola += weights[i] * weights[next] * glm::dot(normals[i] - normals[next], corners[i] - corners[next]);
            const dvec3 heights = normals[i] * corners - glm::dot(normals[i], point);
            envelope = std::min(envelope, std::max({heights.x, heights.y, heights.z}));
        }
        const double lift = std::max(glsl::lift_share * parabola, envelope);
        // Less is the rounding of a flat triangle's normals, and would keep its vertices from being welded.
        constexpr double least_share = 2e-3;
        return lift > least_share * glm::distance(corners[0], corners[1]) ? static_cast<float>(lift) : 0;
    }

    dmat3 corners{0};
    dmat3 normals{0};
};

}  // namespace

std::vector<vec3> corner_lifts(const Mesh& whole, const Mesh& drawn) {
    // A piece comes from the same triangle as the last one, or from the next. Looking a little further recovers from
    // triangles that coincide.
    constexpr size_t candidates = 4;
    std::vector<vec3> lifts(drawn.triangles.size());
    size_t source = 0;
    for (size_t index = 0; index < lifts.size(); ++index) {
        const SmoothTriangle piece(drawn, index);
        const dvec3 centre = piece.corners * dvec3(1.0 / 3);
        if (&drawn == &whole) source = index;
        double nearest = infinity;
        const size_t end = &drawn == &whole ? 0 : std::min(source + candidates, whole.triangles.size());
        for (size_t candidate = source; candidate < end; ++candidate) {
            const double distance = SmoothTriangle(whole, candidate).distance_to(centre);
            if (distance >= nearest) continue;
            // Within rounding, the earlier triangle wins.
            nearest = distance - 1e-3 * glm::distance(piece.corners[0], centre);
            source = candidate;
        }
        if (has_flag(drawn, index, bent_normals)) continue;
        const SmoothTriangle triangle(whole, source);
        for (int corner = 0; corner < 3; ++corner) lifts[index][corner] = triangle.lift_at(piece.corners[corner]);
    }
    return lifts;
}

}  // namespace gnomon
