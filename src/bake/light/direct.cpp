#include "bake/light/direct.h"

#include "scene/lights.h"

namespace gnomon::bake {
namespace {

constexpr uint32_t scouting_samples = 4;
constexpr uint32_t edge_samples = 64;
constexpr float grazing_cosine = 0.03F;

/// Gathers the shadow rays of several texels, to trace them in packets.
class ShadeBatch {
public:
    ShadeBatch(const Surfaces& surfaces, const Source& source)
        : surfaces_(surfaces), source_(source), shape_(surfaces) {}

    void add(size_t index, uint32_t samples) {
        const Texel& texel = surfaces_.texels[index];
        if (texel.exposure == Exposure::sealed || is_surely_unlit(texel)) return;
        shape_.clip_to(texel);
        const size_t first_ray = rays_.size();
        const uvec2 scramble = random_bits(index);
        for (uint32_t sample = 0; sample < samples; ++sample) {
            const SurfacePoint point = shape_.reachable_point(sobol_point(sample, scramble));
            Ray ray = source_.ray_from(point.position, even_point(sample, index));
            const float cosine = glm::dot(ray.direction, point.normal);
            if (cosine <= 0) continue;
            ray.origin = point.origin_towards(ray.direction);
            rays_.push_back(ray);
            weights_.emplace_back(cosine,
                                  std::max(glm::dot(source_.arriving_at(point.position), point.normal), 0.0F) / pi);
        }
        if (rays_.size() > first_ray) entries_.push_back({index, first_ray, rays_.size(), samples});
    }

    void trace(std::vector<Shade>& shades) const {
        std::vector<float> shares(rays_.size());
        surfaces_.geometry().rays().transmittances(rays_, shares);
        for (const Entry& entry : entries_) {
            vec2 seen(0);
            float cosines = 0;
            for (size_t ray = entry.first_ray; ray < entry.end_ray; ++ray) {
                seen += shares[ray] * weights_[ray];
                cosines += weights_[ray].x;
            }
            shades[entry.texel] = {seen.x / cosines, seen.y / entry.samples, cosines > grazing_cosine * entry.samples};
        }
    }

private:
    struct Entry {
        size_t texel, first_ray, end_ray;
        uint32_t samples;
    };

    bool is_surely_unlit(const Texel& texel) const {
        const vec3 arriving = source_.arriving_at(texel.position);
        const float turned_away = texel.triangle_count == 1 ? -0.3F : -0.8F;
        return glm::dot(arriving, texel.normal) <= turned_away * glm::length(arriving);
    }

    const Surfaces& surfaces_;
    const Source& source_;
    TexelShape shape_;
    std::vector<Ray> rays_;
    std::vector<vec2> weights_;  // Per ray: its cosine, and its irradiance / pi.
    std::vector<Entry> entries_;
};

bool is_near_an_edge(const Surfaces& surfaces, const std::vector<Shade>& scouted, size_t index) {
    const Shade& own = scouted[index];
    if (own.visible > 0 && own.visible < 1) return true;
    if (!own.facing) return false;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            const int32_t other = surfaces.neighbour(surfaces.texels[index], {x, y});
            if (other >= 0 && scouted[other].facing && scouted[other].visible != own.visible) return true;
        }
    }
    return false;
}

}  // namespace

Source::Source(const Light& light, const dvec3& scene_origin)
    : distant_(light.type == LightType::directional),
      disc_(light.type == LightType::point ? dvec3(0, -1, 0) : light.direction, distant_ ? light.size : 0),
      position_(light.position - scene_origin),
      radius_(static_cast<float>(light.size)),
      range_(static_cast<float>(light.range)),
      cone_(cone_scale_and_offset(light)) {}

vec3 Source::arriving_at(const vec3& position) const {
    if (distant_) return disc_.centre();
    const float distance = glm::distance(position_, position);
    if (distance < 1e-12F) return vec3(0);
    const vec3 to_light = (position_ - position) / distance;
    const float cone = glm::clamp(glm::dot(to_light, disc_.centre()) * cone_.x + cone_.y, 0.0F, 1.0F);
    return to_light * (cone * cone * distance_falloff(std::max(distance, radius_), range_));
}

Ray Source::ray_from(const vec3& position, const vec2& square) const {
    if (distant_) return {position, disc_.direction(square)};
    const float distance = glm::distance(position_, position);
    if (distance < 1e-12F) return {position, {0, 1, 0}, 0};
    // The ray ends at the lamp's ball, so that a bulb modelled inside that, or a ceiling behind it, casts no shadow.
    const float radius = std::min(radius_, 0.9F * distance);
    const vec3 way = basis_around((position_ - position) / distance) * vec3(radius * disc_point(square), distance);
    return {position, glm::normalize(way), 0.9999F * (distance - radius)};
}

std::vector<Shade> trace_shade(const Surfaces& surfaces, const Source& source, const Stage& stage) {
    std::vector<Shade> scouted(surfaces.texels.size());
    surfaces.texels.for_each_group(stage.part(0, 0.4), [&](size_t first, size_t end) {
        ShadeBatch batch(surfaces, source);
        for (size_t index = first; index < end; ++index) batch.add(index, scouting_samples);
        batch.trace(scouted);
    });
    std::vector<Shade> shades = scouted;
    surfaces.texels.for_each_group(stage.part(0.4, 1), [&](size_t first, size_t end) {
        ShadeBatch batch(surfaces, source);
        for (size_t index = first; index < end; ++index) {
            if (is_near_an_edge(surfaces, scouted, index)) batch.add(index, edge_samples);
        }
        batch.trace(shades);
    });
    return shades;
}

}  // namespace gnomon::bake
