#include "scene/geometry/terminator.h"

#include <algorithm>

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

    float lift_at(const dvec3& point) const { return terminator_height(corners, normals, weights_at(point)); }

    dmat3 corners{0};
    dmat3 normals{0};
};

}  // namespace

float parabola_height(const mat3& corners, const mat3& normals, const vec3& weights) {
    float sum = 0;
    for (int i = 0; i < 3; ++i) {
        const int next = (i + 1) % 3;
        sum += weights[i] * weights[next] * glm::dot(normals[i] - normals[next], corners[i] - corners[next]);
    }
    return std::max(sum / 2, 0.0F);
}

float terminator_height(const mat3& corners, const mat3& normals, const vec3& weights) {
    const mat3 offsets(vec3(0), corners[1] - corners[0], corners[2] - corners[0]);
    const vec3 point = offsets * weights;
    float envelope = infinity;
    for (int i = 0; i < 3; ++i) {
        const vec3 heights = normals[i] * offsets - glm::dot(normals[i], point);
        envelope = glm::min(envelope, glm::max(heights.x, glm::max(heights.y, heights.z)));
    }
    const float height = glm::max(parabola_height(corners, normals, weights), envelope);
    // Less is the rounding of a flat triangle's normals.
    constexpr float least_share = 2e-3F;
    return height > least_share * glm::length(offsets[1]) ? height : 0;
}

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
