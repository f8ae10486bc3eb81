#include "bake/light/emitters.h"

#include "trace/sampling.h"
#include "trace/texture_lookup.h"

namespace gnomon::bake {
namespace {

/// On average over the rays that meet the surface: a translucent one stops only some, and a hole none.
vec3 emitted_at(const Geometry& geometry, uint32_t triangle, const vec2& barycentric) {
    const Material& material = geometry.material(triangle);
    const Mesh& mesh = geometry.mesh(triangle);
    const uint32_t index = geometry.index_in_mesh(triangle);
    if (has_flag(mesh, index, repeated_face) && material.double_sided) return vec3(0);
    return opacity_at(shadow_opacity(material), material, mesh, index, barycentric) *
           emission_at(material, mesh, index, barycentric);
}

/// A cell spans about two texels of the texture, unless that would take more than `most_side` cells each way.
EmissionMap emission_map(const Geometry& geometry, uint32_t triangle, float most_side) {
    const Material& material = geometry.material(triangle);
    constexpr float least_side = 4;
    float side = material.emission_texture.image || shadow_opacity(material).reads_alpha() ? least_side : 1;
    for (const TextureUse* use : {&material.emission_texture, &material.base_color_texture}) {
        if (!use->image || (use != &material.emission_texture && !material.alpha_is_textured)) continue;
        const auto texel_at = [&](const vec2& barycentric) {
            return vec2(use->image->size()) *
                   texture_uv(*use, geometry.mesh(triangle), geometry.index_in_mesh(triangle), barycentric);
        };
        const glm::mat2 edges(texel_at({1, 0}) - texel_at({0, 0}), texel_at({0, 1}) - texel_at({0, 0}));
        side = std::fmax(side, std::fmin(std::sqrt(std::abs(glm::determinant(edges)) / 8), most_side));
    }
    return {static_cast<int>(side),
            [&](const vec2& barycentric) { return luminance(emitted_at(geometry, triangle, barycentric)); }};
}

bool glows_from_behind(const Atlas& atlas, uint32_t triangle) {
    const Geometry& geometry = *atlas.geometry;
    if (!geometry.material(triangle).double_sided) return false;
    if (geometry.mesh(triangle).casts_shadows) return atlas.back_side[triangle] != BackSide::solid;
    // A closed mesh that casts no shadows would not stop the light of its own inside, and so shine twice.
    const SurfacePoint back = geometry.point(triangle, vec2(1.0F / 3), true);
    const Hit hit = geometry.rays().closest_hit({back.position, back.face_normal}, RayKind::camera);
    return !(hit.back && hit.mesh == geometry.mesh_index(triangle));
}

}  // namespace

Emitters::Emitters(const Atlas& atlas)
    : geometry_(*atlas.geometry),
      triangles_(find_triangles(atlas)),
      tree_(light_bounds(),
            [this](uint32_t index, const Receiver& receiver) { return importance(triangles_[index], receiver); }) {}

std::vector<Emitters::Triangle> Emitters::find_triangles(const Atlas& atlas) {
    const Geometry& geometry = *atlas.geometry;
    std::vector<Triangle> triangles;
    for (uint32_t index = 0; index < geometry.triangle_count(); ++index) {
        if (geometry.material(index).emission != vec3(0)) triangles.push_back({index});
    }
    constexpr float most_cells = 2e6F;  // Of all triangles together.
    const float most_side = std::min(std::sqrt(most_cells / static_cast<float>(triangles.size() + 1)), 256.0F);
    parallel_for(triangles.size(), [&](size_t number) {
        const uint32_t index = triangles[number].index;
        triangles[number] = {.index = index,
                             .corners = geometry.corners(index),
                             .normal = geometry.normal(index),
                             .area = geometry.area(index),
                             .emission = emission_map(geometry, index, most_side),
                             .two_sided = glows_from_behind(atlas, index)};
    });
    std::erase_if(triangles,
                  [](const Triangle& triangle) { return !(triangle.area * triangle.emission.mean_luminance() > 0); });
    return triangles;
}

std::vector<LightBounds> Emitters::light_bounds() const {
    constexpr float mean_cosine = 0.25F;  // Of one side, over the whole sphere.
    std::vector<LightBounds> all(triangles_.size());
    for (size_t index = 0; index < all.size(); ++index) {
        const Triangle& triangle = triangles_[index];
        for (const vec3& corner : triangle.corners) all[index].box.add(corner);
        all[index].power =
            triangle.emission.mean_luminance() * triangle.area * mean_cosine * (triangle.two_sided ? 2.0F : 1.0F);
    }
    return all;
}

float Emitters::importance(const Triangle& triangle, const Receiver& receiver) {
    const vec3 offset = centroid(triangle.corners) - receiver.position;
    // A triangle that is edge-on to the texel's middle still shines on its corners, half the radius away.
    const float in_front = -glm::dot(offset, triangle.normal);
    const float height = (triangle.two_sided ? std::abs(in_front) : in_front) + receiver.radius / 2;
    if (height <= 0) return 0;
    const float squared = glm::dot(offset, offset) + triangle.area / pi;  // As for a disc, which bounds it up close.
    float top = -infinity;
    for (const vec3& corner : triangle.corners)
        top = std::max(top, glm::dot(corner - receiver.position, receiver.normal));
    constexpr float tip_share = 0.25F;  // Stands for a triangle of which only a corner is above the horizon.
    const float rise = std::max(glm::dot(offset, receiver.normal), std::min(top, tip_share * top));
    const float distance = std::sqrt(squared);
    const float cosine = std::clamp(rise / distance + receiver.normal_spread, 0.0F, 1.0F);
    return triangle.emission.mean_luminance() * triangle.area * std::min(height / distance, 1.0F) * cosine / squared;
}

void Emitters::find_cut(const Receiver& receiver, LightCut& cut) const {
    constexpr size_t branches = 32;  // Half of the default samples, so that each branch gets some.
    tree_.divide(receiver, branches, cut);
}

// The power heuristic. The triangle's share of the importance stands in for the probability of choosing it: any weights
// are unbiased if both strategies use the same ones, and these need no walk through the tree.
float Emitters::sampled_share(const Triangle& triangle, const Receiver& receiver, float total_importance,
                              const vec3& normal, const vec3& direction, float distance, const vec2& barycentric) {
    const float own = importance(triangle, receiver);
    if (!(own > 0 && total_importance > 0)) return 0;
    const float chance_density = normal == vec3(0) ? 1 / (4 * pi) : std::max(glm::dot(normal, direction), 0.0F) / pi;
    const double solid_angle = double{triangle.area} * std::abs(glm::dot(triangle.normal, direction)) / distance /
                               distance / triangle.emission.density(barycentric);
    constexpr double chance_preference = 4;  // Bounce rays are well stratified, and have no noise under an even glow.
    const double ratio =
        chance_preference * chance_density * solid_angle * std::max(total_importance / double{own}, 1.0);
    return ratio >= 0 ? static_cast<float>(1 / (1 + ratio * ratio)) : 0;
}

LightSample Emitters::sample(const LightCut& cut, const Receiver& receiver, const SurfacePoint& point, double choice,
                             const vec2& square) const {
    const std::optional<LightTree::Choice> chosen = tree_.choose(cut, receiver, choice);
    if (!chosen) return {};
    const Triangle& triangle = triangles_[chosen->light];
    const auto& [a, b, c] = triangle.corners;
    const bool back = glm::dot(point.position - a, triangle.normal) < 0;
    if (back && !geometry_.material(triangle.index).double_sided) return {};
    const vec2 barycentric = triangle.emission.sample(square);
    const vec3 target = a + barycentric.x * (b - a) + barycentric.y * (c - a) +
                        triangle.normal * (ray_clearance(a, b, c) * (back ? -1.0F : 1.0F));
    const float distance = glm::distance(target, point.position);
    if (!(distance > 0)) return {};
    const vec3 direction = (target - point.position) / distance;

    // No bounce ray hits a face that casts no shadows. Softening the distance then stands in for their share.
    const Mesh& mesh = geometry_.mesh(triangle.index);
    const bool can_be_hit = casts_shadow(mesh, geometry_.index_in_mesh(triangle.index));
    const float share = can_be_hit ? sampled_share(triangle, receiver, cut.rest_importance(), point.normal, direction,
                                                   distance, barycentric)
                                   : 1;
    const float nearest = can_be_hit ? 0 : std::min(receiver.radius, std::sqrt(triangle.area)) / 2;
    const float solid_angle = triangle.area * std::abs(glm::dot(triangle.normal, direction)) /
                              std::max(distance * distance, nearest * nearest);

    constexpr float stop_short = 0.9999F;  // Misses the triangle itself, whatever the rounding.
    const vec3 origin = point.origin_towards(direction);
    const float length = glm::distance(target, origin);
    if (!(length > 0)) return {};
    return {{origin, (target - origin) / length, stop_short * length},
            emitted_at(geometry_, triangle.index, barycentric) *
                (share * solid_angle * chosen->weight / triangle.emission.density(barycentric))};
}

vec3 Emitters::found_by_chance(const Receiver& receiver, float total_importance, const vec3& normal, const Ray& ray,
                               const Hit& hit) const {
    vec3 radiance = geometry_.emission(hit);
    const uint32_t index = geometry_.triangle_of(hit);
    if (const Material& material = geometry_.material(hit); material.is_glass())
        radiance *= glass_at(material, geometry_.mesh(index), hit.triangle, hit.barycentric).emission_weight;
    const auto found = std::ranges::lower_bound(triangles_, index, {}, &Triangle::index);
    if (found == triangles_.end() || found->index != index) return radiance;
    return radiance * (1 - sampled_share(*found, receiver, total_importance, normal, ray.direction, hit.distance,
                                         hit.barycentric));
}

}  // namespace gnomon::bake
