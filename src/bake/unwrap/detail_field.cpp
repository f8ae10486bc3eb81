#include "bake/unwrap/detail_field.h"

#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

constexpr size_t leaf_size = 16;

float perimeter(const Corners& corners) {
    return glm::distance(corners[0], corners[1]) + glm::distance(corners[1], corners[2]) +
           glm::distance(corners[2], corners[0]);
}

struct FeatureFinder {
    const Geometry& geometry;
    std::optional<vec3> to_sun;
    float texel_size;
    float spacing;  // Between the points along an edge.

    /// Traces sunlight from `origin` to the next surface. Adds a feature there if four shadow rays around the hit
    /// disagree.
    void add_shadow_edge(const vec3& origin, const vec3& sun, std::vector<Feature>& found) const {
        const Hit hit = geometry.rays().closest_hit({origin, -sun}, RayKind::solid);
        if (!hit) return;
        const SurfacePoint receiver = geometry.point(hit);
        const mat3 basis = basis_around(receiver.face_normal);
        constexpr float min_cosine = 0.05F;  // A low sun stretches the edge; this limits the search to 11 texels.
        const float radius = texel_size * (1 + 0.5F / std::max(glm::dot(receiver.face_normal, sun), min_cosine));
        std::array<float, 4> shares{};
        std::array<Ray, 4> rays{};
        for (int side = 0; side < 4; ++side) {
            rays[side] = {receiver.position + (side < 2 ? radius : -radius) * basis[side % 2], sun};
        }
        geometry.rays().transmittances(rays, shares);
        for (size_t side = 0; side < rays.size(); ++side) {
            if (shares[side] > 0 && geometry.rays().has_glass())
                shares[side] *= luminance(geometry.rays().tint(rays[side]));
        }
        if (std::ranges::min(shares) < std::ranges::max(shares)) {
            found.push_back({receiver.position, 0, facing_bits(receiver.face_normal)});
        }
    }

    /// Adds features where a random ray finds another surface: ambient occlusion changes over about that distance.
    void add_proximity(const SurfacePoint& point, uint32_t seed, std::vector<Feature>& found) const {
        const vec3 direction = basis_around(point.face_normal) * cosine_direction(r2_point(0, seed));
        const Hit hit = geometry.rays().closest_hit({point.position, direction}, RayKind::solid);
        if (!hit) return;
        constexpr float min_size = 16;  // In texels.
        // Sky and bounced light change slowly even in a corner, so they get less density than shadow edges.
        const float size = hit.distance + min_size * texel_size;
        const SurfacePoint receiver = geometry.point(hit);
        found.push_back({point.position, size, facing_bits(point.face_normal)});
        found.push_back({receiver.position, size, facing_bits(receiver.face_normal)});
    }

    void add_edges(uint32_t triangle, std::vector<Feature>& found) const {
        constexpr std::array<vec2, 3> barycentrics{vec2(0, 0), vec2(1, 0), vec2(0, 1)};
        const Corners corners = geometry.corners(triangle);
        for (int edge = 0; edge < 3; ++edge) {
            const int next = (edge + 1) % 3;
            const vec3 along = corners[next] - corners[edge];
            const float length = glm::length(along);
            const uint32_t seed = mix_bits(3 * triangle + edge);
            const float phase = unit_float(seed);
            for (uint32_t step = 0; (step + phase) * spacing < length; ++step) {
                const vec2 coord = glm::mix(barycentrics[edge], barycentrics[next], (step + phase) * spacing / length);
                const SurfacePoint point = geometry.point(triangle, coord, false);
                if ((seed + step) % 2 == 0) add_proximity(point, seed + step, found);
                const vec3 outwards = glm::cross(along / length, point.face_normal);
                constexpr float past_edge = 0.25F;  // In texels, so that the ray misses its own triangle.
                if (to_sun) add_shadow_edge(point.position + past_edge * texel_size * outwards, *to_sun, found);
            }
        }
    }

    /// A cut-out casts shadow edges from its whole area, and not only from its triangles' edges.
    void add_holes(uint32_t triangle, std::vector<Feature>& found) const {
        if (!to_sun || !shadow_opacity(geometry.material(triangle)).reads_alpha()) return;
        constexpr float max_points = 16384;  // Bounds the work on one huge triangle.
        const float count = std::min(geometry.area(triangle) / (spacing * spacing), max_points);
        const bool sun_in_front = glm::dot(geometry.normal(triangle), *to_sun) > 0;
        for (int index = 0; index < static_cast<int>(count); ++index) {
            const vec2 coord = triangle_point(r2_point(index, triangle));
            add_shadow_edge(geometry.point(triangle, coord, sun_in_front).position, *to_sun, found);
        }
    }
};

}  // namespace

uint8_t facing_bits(const vec3& normal) {
    uint8_t bits = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(normal[axis]) > 0.5F) bits |= 1U << (2 * axis + (normal[axis] < 0 ? 1 : 0));
    }
    return bits;
}

std::vector<Feature> find_features(const Geometry& geometry, const std::optional<vec3>& to_sun,
                                   std::span<const vec3> lamps, float texel_size, const ProgressScope& scope) {
    double edge_length = 0;
    for (uint32_t triangle = 0; triangle < geometry.triangle_count(); ++triangle) {
        edge_length += perimeter(geometry.corners(triangle));
    }
    constexpr double base_points = 400'000;  // Bounds the work. Larger scenes space their points wider.
    constexpr float min_spacing = 4;         // In texels; a patch of one density is six times as wide.
    constexpr float max_spacing = 16;  // In texels. Where points lie wider apart, the search around each widens too.
    const double max_points = base_points + geometry.triangle_count() / 2.0;
    const float spacing = std::max(min_spacing * texel_size, static_cast<float>(edge_length / max_points));
    const FeatureFinder finder{geometry, to_sun, std::max(texel_size, spacing / max_spacing), spacing};
    std::vector<std::vector<Feature>> found(geometry.triangle_count());
    scope.for_each(found.size(), [&](size_t triangle) {
        if (!geometry.mesh(triangle).casts_shadows) return;
        finder.add_edges(triangle, found[triangle]);
        finder.add_holes(triangle, found[triangle]);
    });
    std::vector<Feature> features;
    for (const vec3& lamp : lamps) features.push_back({lamp, 0, any_facing});
    for (const std::vector<Feature>& some : found) features.insert(features.end(), some.begin(), some.end());
    return features;
}

DetailField::DetailField(std::vector<Feature> features)
    : features_(std::move(features)), nodes_(4 * features_.size() / leaf_size + 4) {
    build(0, features_);
}

void DetailField::build(size_t node, std::span<Feature> features) {
    Node& summary = nodes_[node];
    for (const Feature& feature : features) {
        summary.bounds.add(feature.position);
        summary.min_size = std::min(summary.min_size, feature.size);
        summary.facing |= feature.facing;
    }
    if (features.size() <= leaf_size) return;
    const vec3 size = summary.bounds.size();
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
    const size_t half = features.size() / 2;
    std::ranges::nth_element(features, features.begin() + half, {},
                             [axis](const Feature& feature) { return feature.position[axis]; });
    build(2 * node + 1, features.first(half));
    build(2 * node + 2, features.subspan(half));
}

float DetailField::lower_bound(size_t node, const Query& query) const {
    const Node& summary = nodes_[node];
    if ((summary.facing & query.facing) == 0) return infinity;
    const vec3 nearest = glm::clamp(query.position, summary.bounds.min, summary.bounds.max);
    return glm::distance(query.position, nearest) + summary.min_size;
}

void DetailField::search(size_t node, std::span<const Feature> features, Query& query) const {
    constexpr float good_enough = 0.8F;  // Densities go in powers of two, so an approximate answer is enough.
    if (lower_bound(node, query) >= good_enough * query.best) return;
    if (features.size() <= leaf_size) {
        for (const Feature& feature : features) {
            if ((feature.facing & query.facing) == 0) continue;
            query.best = std::min(query.best, glm::distance(query.position, feature.position) + feature.size);
        }
        return;
    }
    const std::array halves{features.first(features.size() / 2), features.subspan(features.size() / 2)};
    const size_t nearer = lower_bound(2 * node + 1, query) <= lower_bound(2 * node + 2, query) ? 0 : 1;
    for (const size_t half : {nearer, 1 - nearer}) search(2 * node + 1 + half, halves[half], query);
}

float DetailField::detail_distance(const vec3& position, uint8_t facing) const {
    Query query{position, facing};
    search(0, features_, query);
    return query.best;
}

}  // namespace gnomon::bake
