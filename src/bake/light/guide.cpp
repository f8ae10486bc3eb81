#include "bake/light/guide.h"

#include <map>

#include "bake/light/light_tree.h"
#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

struct Cone {
    vec3 axis{0, 1, 0};
    float height = 0;  // Of its cap on the unit sphere, whose solid angle is 2 pi times this.

    Cone(const vec3& from, const vec3& centre, float radius) {
        constexpr float widest = 0.75F, narrowest = 1e-7F;  // Squared sines.
        const float distance = glm::distance(from, centre);
        if (distance > 0) axis = (centre - from) / distance;
        const float sine_squared = std::clamp(radius * radius / (distance * distance), narrowest, widest);
        height = sine_squared / (1 + std::sqrt(1 - sine_squared));
    }
};

/// Bright points that lie close together.
struct Spot {
    static constexpr size_t kept_points = 4;

    Bounds bounds;
    float texel_size = 0;
    float radiance_sum = 0;
    size_t count = 0;
    std::array<vec3, kept_points> points{};

    float radius() const { return bounds.diagonal() / 2 + 0.8F * texel_size; }
    float radiance() const { return radiance_sum / static_cast<float>(count); }

    /// The share of a receiver's cosine-weighted rays that would find it, with nothing in the way.
    float chance(const Receiver& receiver) const {
        constexpr float filled = 0.4F;  // Of its cone.
        const Cone cone(receiver.position, bounds.centre(), radius());
        const float rim = std::sqrt(2 * cone.height);
        const float cosine = glm::dot(cone.axis, receiver.normal) + receiver.normal_spread;
        return filled * 2 * cone.height * std::clamp(std::max(cosine, (cosine + rim) / 3), 0.0F, 1.0F);
    }
};

std::vector<Spot> cluster(std::span<const BrightPoint> points) {
    constexpr int texels_log2 = 2;  // A spot is four to eight texels wide at most.
    std::map<std::array<float, 4>, Spot> cells;
    for (const BrightPoint& point : points) {
        const float side = std::ldexp(1.0F, std::ilogb(point.texel_size) + texels_log2 + 1);
        const vec3 cell = glm::floor(point.position / side);
        Spot& spot = cells[{side, cell.x, cell.y, cell.z}];
        spot.bounds.add(point.position);
        spot.texel_size = std::max(spot.texel_size, point.texel_size);
        spot.radiance_sum += point.radiance;
        // Reservoir sampling.
        const size_t place = spot.count < Spot::kept_points ? spot.count : mix_bits(spot.count) % (spot.count + 1);
        if (place < Spot::kept_points) spot.points[place] = point.position;
        ++spot.count;
    }
    std::vector<Spot> spots;
    spots.reserve(cells.size());
    for (const auto& [cell, spot] : cells) spots.push_back(spot);
    return spots;
}

Receiver receiver_of_group(const TexelGrid& grid, size_t group) {
    const auto [first, end] = grid.texels.group_range(group);
    const Texel& middle = grid.texels[(first + end) / 2];
    Receiver receiver{middle.position, middle.normal, 2 / grid.chart_of(middle).density, 0};
    for (size_t index = first; index < end; ++index)
        receiver.normal_spread =
            std::max(receiver.normal_spread, glm::distance(middle.normal, grid.texels[index].normal));
    return receiver;
}

/// The mean radiance of a few rays from the group to the spot.
float seen_radiance(const TexelGrid& grid, size_t group, const Spot& spot, const FirstLook& look) {
    const auto [first, end] = grid.texels.group_range(group);
    float sum = 0;
    for (size_t ray = 0; ray < Spot::kept_points; ++ray) {
        const Texel& texel = grid.texels[first + ray * (end - first - 1) / (Spot::kept_points - 1)];
        const vec3 offset = spot.points[ray % std::min(spot.count, Spot::kept_points)] - texel.position;
        if (glm::dot(offset, texel.face_normal) > 0)
            sum += look.radiance_along({texel.position, glm::normalize(offset)});
    }
    return sum / Spot::kept_points;
}

}  // namespace

void Guide::add(const vec3& centre, float radius, float weight) {
    spheres_.push_back({centre, radius, weight});
    total_ += weight;
}

vec3 Guide::direction(const vec3& from, vec2 square) const {
    float rest = square.x * total_;
    auto sphere = spheres_.begin();
    while (rest >= sphere->weight && sphere + 1 != spheres_.end()) rest -= (sphere++)->weight;
    square.x = std::min(rest / sphere->weight, 1.0F);
    const Cone cone(from, sphere->centre, sphere->radius);
    const vec2 flat = std::sqrt(2 * cone.height) * disc_point(square);  // As in SunDisc.
    const float squared = glm::dot(flat, flat);
    return basis_around(cone.axis) * vec3(flat * std::sqrt(1 - squared / 4), 1 - squared / 2);
}

float Guide::density(const vec3& from, const vec3& direction) const {
    constexpr float rounding = 1.002F;
    float sum = 0;
    for (const Sphere& sphere : spheres_) {
        const Cone cone(from, sphere.centre, sphere.radius);
        const vec3 chord = direction - cone.axis;
        if (glm::dot(chord, chord) <= 2 * rounding * cone.height) sum += sphere.weight / (2 * pi * cone.height);
    }
    return sum / total_;
}

std::vector<Guide> find_guides(const TexelGrid& grid, const FirstLook& look, const ProgressScope& scope) {
    std::vector<Guide> guides(grid.texels.group_count());
    const std::vector<Spot> spots = cluster(look.bright_points);
    if (spots.empty()) return guides;
    std::vector<LightBounds> bounds;
    for (const Spot& spot : spots) {
        const Bounds box{spot.bounds.min - spot.texel_size, spot.bounds.max + spot.texel_size};
        bounds.push_back({box, spot.radiance() * spot.radius() * spot.radius() / 2});
    }
    const LightTree tree(bounds, [&](uint32_t index, const Receiver& receiver) {
        return spots[index].radiance() * spots[index].chance(receiver);
    });
    scope.for_each(guides.size(), [&](size_t group) {
        if (look.is_hidden[group] != 0) return;
        const float level = grid.mean_near(group, look.levels);
        const float mean_square = grid.mean_near(group, look.mean_squares);
        // A guide takes half of the rays, so it must remove much of the variance.
        const float needed = std::max(mean_square / 4, level * level);
        const Receiver receiver = receiver_of_group(grid, group);
        LightCut cut;
        tree.find_strongest(receiver, Guide::most_spheres, false, cut);
        float possible = 0, removed = 0;
        for (const LightCut::Exact& each : cut.exact) possible += each.importance * spots[each.light].radiance();
        Guide guide;
        for (const LightCut::Exact& each : cut.exact) {
            const Spot& spot = spots[each.light];
            if (removed + possible < needed) return;
            possible -= each.importance * spot.radiance();
            const float seen = seen_radiance(grid, group, spot, look);
            if (!(seen > bright_ratio / 4 * level)) continue;
            guide.add(spot.bounds.centre(), spot.radius(), seen * spot.chance(receiver));
            removed += seen * spot.radiance() * spot.chance(receiver);
        }
        if (removed > needed) guides[group] = std::move(guide);
    });
    return guides;
}

std::optional<vec3> find_opening(const RayScene& rays, const Ray& ray) {
    constexpr int count = 8;
    constexpr float tangent = 0.2F;  // A wider opening is found often enough by chance.
    const mat3 basis = basis_around(ray.direction);
    std::vector<float> distances;
    for (int index = 0; index < count; ++index) {
        const float angle = 2 * pi * static_cast<float>(index) / count;
        const vec3 direction = basis * vec3(tangent * std::cos(angle), tangent * std::sin(angle), 1);
        if (const Hit hit = rays.closest_hit({ray.origin, direction}, RayKind::solid))
            distances.push_back(hit.distance);
    }
    if (distances.size() < count - 2) return {};
    std::ranges::sort(distances);
    return ray.origin + distances[distances.size() / 2] * ray.direction;
}

}  // namespace gnomon::bake
