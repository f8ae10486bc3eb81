#include "bake/light/direct.h"

#include "scene/lights.h"

namespace gnomon::bake {
namespace {

constexpr uint32_t first_pass_samples = 4;  // For every texel, to find the edges of shadows.
constexpr float grazing_cosine = 0.03F;     // Below this mean cosine, too few rays count to trust their result.
constexpr float tiny_distance = 1e-12F;     // At the lamp itself there is no direction to it.

/// Gathers the shadow rays of several texels, to trace them in packets.
class ShadowRayBatch {
public:
    ShadowRayBatch(const TexelGrid& grid, const BakeLight& light) : grid_(grid), light_(light), shape_(grid) {}

    void add(size_t index, uint32_t samples) {
        const Texel& texel = grid_.texels[index];
        if (texel.validity == Validity::sealed || is_surely_unlit(texel)) return;
        shape_.clip_to(texel);
        const size_t first_ray = rays_.size();
        const uvec2 scramble = random_bits(index);
        for (uint32_t sample = 0; sample < samples; ++sample) {
            const SurfacePoint point = shape_.unoccluded_point(sobol_point(sample, scramble));
            Ray ray = light_.ray_from(point.position, r2_point(sample, index));
            const float cosine = glm::dot(ray.direction, point.normal);
            if (cosine <= 0) continue;
            ray.origin = point.origin_towards(ray.direction);
            rays_.push_back(ray);
            weights_.emplace_back(cosine,
                                  std::max(glm::dot(light_.arriving_at(point.position), point.normal), 0.0F) / pi);
        }
        if (rays_.size() > first_ray) entries_.push_back({index, first_ray, rays_.size(), samples});
    }

    void trace(std::vector<DirectLight>& direct) const {
        std::vector<float> shares(rays_.size());
        grid_.geometry().rays().transmittances(rays_, shares);
        for (const Entry& entry : entries_) {
            vec2 seen(0);
            float cosines = 0;
            for (size_t ray = entry.first_ray; ray < entry.end_ray; ++ray) {
                seen += shares[ray] * weights_[ray];
                cosines += weights_[ray].x;
            }
            direct[entry.texel] = {seen.x / cosines, seen.y / entry.samples, cosines > grazing_cosine * entry.samples};
        }
    }

private:
    struct Entry {
        size_t texel, first_ray, end_ray;
        uint32_t samples;
    };

    /// Whether the whole texel faces away from the light.
    bool is_surely_unlit(const Texel& texel) const {
        const vec3 arriving = light_.arriving_at(texel.position);
        constexpr float one_triangle_cosine = -0.3F;  // Leaves room for the light's size and for the normals' spread.
        constexpr float several_triangles_cosine = -0.8F;  // Such a texel may wrap round a corner.
        const float turned_away = texel.triangle_count == 1 ? one_triangle_cosine : several_triangles_cosine;
        return glm::dot(arriving, texel.normal) <= turned_away * glm::length(arriving);
    }

    const TexelGrid& grid_;
    const BakeLight& light_;
    TexelShape shape_;
    std::vector<Ray> rays_;
    std::vector<vec2> weights_;  // Per ray: its cosine, and its irradiance / pi.
    std::vector<Entry> entries_;
};

bool is_near_an_edge(const TexelGrid& grid, const std::vector<DirectLight>& first_pass, size_t index) {
    const DirectLight& own = first_pass[index];
    if (own.visibility > 0 && own.visibility < 1) return true;
    if (!own.facing) return false;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            const int32_t other = grid.neighbour(grid.texels[index], {x, y});
            if (other >= 0 && first_pass[other].facing && first_pass[other].visibility != own.visibility) return true;
        }
    }
    return false;
}

}  // namespace

BakeLight::BakeLight(const Light& light, const dvec3& scene_origin)
    : distant_(light.type == LightType::directional),
      disc_(light.type == LightType::point ? dvec3(0, -1, 0) : light.direction, distant_ ? light.size : 0),
      position_(light.position - scene_origin),
      radius_(static_cast<float>(light.size)),
      range_(static_cast<float>(light.range)),
      cone_(cone_scale_and_offset(light)) {}

vec3 BakeLight::arriving_at(const vec3& position) const {
    if (distant_) return disc_.centre();
    const float distance = glm::distance(position_, position);
    if (distance < tiny_distance) return vec3(0);
    const vec3 to_light = (position_ - position) / distance;
    const float cone = glm::clamp(glm::dot(to_light, disc_.centre()) * cone_.x + cone_.y, 0.0F, 1.0F);
    return to_light * (cone * cone * distance_falloff(std::max(distance, radius_), range_));
}

Ray BakeLight::ray_from(const vec3& position, const vec2& square) const {
    if (distant_) return {position, disc_.direction(square)};
    const float distance = glm::distance(position_, position);
    if (distance < tiny_distance) return {position, {0, 1, 0}, 0};
    constexpr float max_radius = 0.9F;     // Of the distance: the sphere must not swallow the point.
    constexpr float stop_short = 0.9999F;  // Misses a shade modelled exactly on the sphere.
    // The ray ends at the lamp's sphere, so that a bulb modelled inside it, or a ceiling behind it, casts no shadow.
    const float radius = std::min(radius_, max_radius * distance);
    const vec3 displacement =
        basis_around((position_ - position) / distance) * vec3(radius * disc_point(square), distance);
    return {position, glm::normalize(displacement), stop_short * (distance - radius)};
}

std::vector<DirectLight> trace_direct_light(const TexelGrid& grid, const BakeLight& light, const ProgressScope& scope,
                                            uint32_t edge_samples) {
    std::vector<DirectLight> first_pass(grid.texels.size());
    grid.texels.for_each_group(scope.part(0, 0.4), [&](size_t first, size_t end) {
        ShadowRayBatch batch(grid, light);
        for (size_t index = first; index < end; ++index) batch.add(index, first_pass_samples);
        batch.trace(first_pass);
    });
    std::vector<DirectLight> direct = first_pass;
    grid.texels.for_each_group(scope.part(0.4, 1), [&](size_t first, size_t end) {
        ShadowRayBatch batch(grid, light);
        for (size_t index = first; index < end; ++index) {
            if (is_near_an_edge(grid, first_pass, index)) batch.add(index, edge_samples);
        }
        batch.trace(direct);
    });
    return direct;
}

TracedLayer visibility_layer(const LayerFormat& format, const std::vector<DirectLight>& direct) {
    TracedLayer layer{format, std::vector<float>(direct.size()), {}, std::vector<uint8_t>(direct.size())};
    parallel_for(direct.size(), [&](size_t texel) {
        layer.values[texel] = direct[texel].visibility;
        layer.facing[texel] = direct[texel].facing ? 1 : 0;
    });
    return layer;
}

}  // namespace gnomon::bake
