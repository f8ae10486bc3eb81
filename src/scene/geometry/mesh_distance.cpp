// The distance to one triangle is a convex function, so a polygon is near a triangle if all its corners are. Each
// triangle of one mesh is cut into polygons until each of those is near one triangle of the other.
#include "scene/geometry/mesh_distance.h"

#include <algorithm>
#include <array>
#include <vector>

namespace gnomon {
namespace {

struct Facet {
    Facet(std::span<const vec3> points, const uint32_t* indices) : vertices{indices[0], indices[1], indices[2]} {
        for (int i = 0; i < 3; ++i) box.add(corners[i] = points[indices[i]]);
        std::ranges::sort(vertices);
        const dvec3 across = glm::cross(dvec3(corners[1] - corners[0]), dvec3(corners[2] - corners[0]));
        if (across == dvec3(0)) return;
        normal = glm::normalize(across);
        for (int i = 0; i < 3; ++i) outwards[i] = glm::normalize(glm::cross(dvec3(edge(i)), across));
    }

    vec3 edge(int index) const { return corners[(index + 1) % 3] - corners[index]; }
    float past_edge(int index, const vec3& point) const { return glm::dot(point - corners[index], outwards[index]); }

    float squared_distance(const vec3& point) const {
        float least = infinity;
        for (int i = 0; i < 3; ++i) {
            if (past_edge(i, point) < 0) continue;
            const vec3 along = edge(i);
            const vec3 offset = point - corners[i];
            const float share =
                std::clamp(glm::dot(offset, along) / std::max(glm::dot(along, along), 1e-30F), 0.0F, 1.0F);
            least = std::min(least, glm::dot(offset - share * along, offset - share * along));
        }
        const float height = glm::dot(point - corners[0], normal);
        return least < infinity ? least : height * height;
    }

    std::array<uint32_t, 3> vertices;  // Sorted.
    std::array<vec3, 3> corners{};
    std::array<vec3, 3> outwards{};  // In its plane, from each edge. Zero if it has no area.
    vec3 normal{0};
    Bounds box;
};

/// Convex. Each cut adds at most one corner.
struct Polygon {
    static constexpr int most_cuts = 21;

    std::array<vec3, 3 + most_cuts> corners;
    int count = 0;

    std::span<const vec3> points() const { return std::span(corners).first(count); }

    /// The part where the height over a plane is not negative.
    Polygon above(const vec3& point, const vec3& normal) const {
        Polygon part;
        for (int i = 0; i < count && part.count + 2 <= std::ssize(corners); ++i) {
            const vec3 &from = corners[i], &to = corners[(i + 1) % count];
            const float start = glm::dot(from - point, normal), end = glm::dot(to - point, normal);
            if (start >= 0) part.corners[part.count++] = from;
            if (start * end < 0) part.corners[part.count++] = glm::mix(from, to, start / (start - end));
        }
        return part;
    }
};

/// Raises its bound whenever it finds a point that lies farther out.
class DistanceProof {
public:
    DistanceProof(float least, float most) : bound_(std::max(least, rounding)), most_(most) {}

    float bound() const { return bound_ + rounding; }

    bool covers(std::span<const Facet> sources, std::span<const Facet> targets) {
        for (const Facet& source : sources) {
            if (std::ranges::binary_search(targets, source.vertices, {}, &Facet::vertices)) continue;
            near_.clear();
            const vec3 low = source.box.min - most_, high = source.box.max + most_;
            for (const Facet& target : targets) {
                if (glm::all(glm::lessThanEqual(low, target.box.max)) &&
                    glm::all(glm::lessThanEqual(target.box.min, high)))
                    near_.push_back(&target);
            }
            Polygon whole;
            whole.count = 3;
            std::ranges::copy(source.corners, whole.corners.begin());
            constexpr int most_pieces = 1000;
            pieces_left_ = most_pieces;
            if (!covers(whole, 0)) return false;
        }
        return true;
    }

private:
    static constexpr float rounding = 1e-5F;
    static constexpr float slack = 1.25F;  // A tighter bound takes many more cuts to prove.

    /// The nearest facet, after raising the bound to hold the point. Null if that is past the limit.
    const Facet* reach(const vec3& point) {
        const Facet* nearest = nullptr;
        float least = most_ * most_;
        for (const Facet* facet : near_) {
            const vec3 to_box = point - glm::clamp(point, facet->box.min, facet->box.max);
            if (glm::dot(to_box, to_box) > least) continue;
            if (const float square = facet->squared_distance(point); square <= least) {
                least = square;
                nearest = facet;
            }
        }
        bound_ = std::max(bound_, slack * std::sqrt(least));
        return nearest;
    }

    bool covers(const Polygon& polygon, int cuts) {
        if (polygon.count == 0) return true;
        vec3 centre(0);
        for (const vec3& corner : polygon.points()) centre += corner / static_cast<float>(polygon.count);
        const Facet* facet = reach(centre);
        if (facet == nullptr || --pieces_left_ < 0) return false;
        const auto distance = [facet](const vec3& point) { return facet->squared_distance(point); };
        const vec3 farthest = std::ranges::max(polygon.points(), {}, distance);
        if (distance(farthest) <= bound_ * bound_) return true;
        if (reach(farthest) == nullptr) return false;
        if (distance(farthest) <= bound_ * bound_) return true;
        if (cuts + 1 >= Polygon::most_cuts) return false;

        // Along an edge of the facet that parts the centre from the corner, or else halfway between them.
        vec3 point = (centre + farthest) / 2.0F;
        vec3 normal = farthest - centre;
        float most_past = bound_ / 4;
        for (int i = 0; i < 3; ++i) {
            if (facet->past_edge(i, centre) >= 0 || facet->past_edge(i, farthest) <= most_past) continue;
            most_past = facet->past_edge(i, farthest);
            point = facet->corners[i];
            normal = facet->outwards[i];
        }
        return covers(polygon.above(point, normal), cuts + 1) && covers(polygon.above(point, -normal), cuts + 1);
    }

    float bound_;
    float most_;
    int pieces_left_ = 0;
    std::vector<const Facet*> near_;
};

std::vector<Facet> facets_of(std::span<const vec3> points, std::span<const uint32_t> indices) {
    std::vector<Facet> facets;
    for (size_t first = 0; first < indices.size(); first += 3) facets.emplace_back(points, &indices[first]);
    std::ranges::sort(facets, {}, &Facet::vertices);
    return facets;
}

}  // namespace

std::optional<float> mesh_distance(std::span<const vec3> points, std::span<const uint32_t> first,
                                   std::span<const uint32_t> second, float least, float most) {
    const std::vector<Facet> ones = facets_of(points, first), others = facets_of(points, second);
    DistanceProof proof(least, most);
    if (!proof.covers(ones, others) || !proof.covers(others, ones)) return std::nullopt;
    return proof.bound();
}

}  // namespace gnomon
