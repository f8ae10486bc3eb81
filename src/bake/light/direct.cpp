#include "bake/light/direct.h"

#include <numeric>
#include <utility>

#include "bake/light/penumbra.h"
#include "scene/light/lights.h"

namespace gnomon::bake {
namespace {

constexpr float grazing_cosine = 0.03F;  // Below this mean cosine, too few rays count to trust their result.
constexpr float tiny_distance = 1e-12F;  // At the lamp itself there is no direction to it.
constexpr float even_variance = 1e-7F;   // With less, the rays agree: an even, translucent shadow is no edge.

/// Whether the whole texel is sealed in, or faces away from the light.
bool is_surely_unlit(const Texel& texel, const BakeLight& light) {
    if (texel.validity == Validity::sealed) return true;
    const vec3 arriving = light.arriving_at(texel.position);
    constexpr float one_triangle_cosine = -0.3F;       // Leaves room for the light's size and for the normals' spread.
    constexpr float several_triangles_cosine = -0.8F;  // Such a texel may wrap round a corner.
    const float turned_away = texel.triangle_count == 1 ? one_triangle_cosine : several_triangles_cosine;
    return glm::dot(arriving, texel.normal) <= turned_away * glm::length(arriving);
}

bool is_near_an_edge(const TexelGrid& grid, const std::vector<DirectLight>& first_pass, size_t index) {
    const DirectLight& own = first_pass[index];
    if (own.variance > even_variance) return true;
    if (!own.facing) return false;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            const int32_t other = grid.neighbour(grid.texels[index], {x, y});
            if (other < 0 || !first_pass[other].facing) continue;
            if (visibilities_differ(first_pass[other].visibility, own.visibility) ||
                tints_differ(first_pass[other].tint, own.tint))
                return true;
        }
    }
    return false;
}

/// The neighbours of those `texels` that are partly lit, in order, unless they are marked in `is_refined`. Marks them.
std::vector<uint32_t> next_to_partial_shadow(const TexelGrid& grid, const std::vector<DirectLight>& direct,
                                             std::span<const uint32_t> texels, std::vector<uint8_t>& is_refined) {
    std::vector<uint32_t> found;
    for (const uint32_t index : texels) {
        if (direct[index].variance <= even_variance) continue;
        for (int y = -1; y <= 1; ++y) {
            for (int x = -1; x <= 1; ++x) {
                const int32_t other = grid.neighbour(grid.texels[index], {x, y});
                if (other >= 0 && direct[other].facing && std::exchange(is_refined[other], 1) == 0)
                    found.push_back(other);
            }
        }
    }
    std::ranges::sort(found);
    return found;
}

}  // namespace

BakeLight::BakeLight(const Light& light, const Geometry& geometry)
    : distant_(light.type == LightType::directional),
      casts_shadows_(light.cast_shadows),
      disc_(light.type == LightType::point ? dvec3(0, -1, 0) : light.direction, distant_ ? light.size : 0),
      position_(light.position - geometry.scene().origin),
      radius_(static_cast<float>(distant_ ? std::sin(glm::radians(light.size) / 2) : light.size)),
      range_(static_cast<float>(light.range)),
      cone_(cone_scale_and_offset(light)) {
    if (!distant_ && casts_shadows_) walls_ = LampWalls(geometry.rays(), position_, radius_);
}

vec3 BakeLight::arriving_at(const vec3& position) const {
    if (distant_) return disc_.centre();
    const float distance = glm::distance(position_, position);
    if (distance < tiny_distance) return vec3(0);
    const vec3 to_light = (position_ - position) / distance;
    const float cone = glm::clamp(glm::dot(to_light, disc_.centre()) * cone_.x + cone_.y, 0.0F, 1.0F);
    return to_light * (cone * cone * distance_falloff(std::max(distance, radius_), range_));
}

float BakeLight::most_irradiance(const Receiver& receiver) const {
    const auto facing = [&](float cosine) { return std::clamp(cosine + receiver.normal_spread, 0.0F, 1.0F); };
    if (distant_) return facing(glm::dot(receiver.normal, disc_.centre()) + radius_);
    const vec3 offset = position_ - receiver.position;
    const float distance = std::max(glm::length(offset), tiny_distance);

    // The receiver spans this angle, which brings its rim nearer to a spot light's axis.
    const float angle = receiver.radius / distance;
    const float to_axis = glm::dot(offset, disc_.centre()) / distance;
    const float nearer = std::min(angle * (std::sqrt(std::max(1 - to_axis * to_axis, 0.0F)) + angle), 2.0F);
    const float cone = std::clamp((to_axis + nearer) * cone_.x + cone_.y, 0.0F, 1.0F);

    const float gap = std::max(distance - receiver.radius, 0.0F);
    const float softened = std::max({gap, radius_, receiver.radius});
    const float window = range_ > 0 ? distance_falloff(1, range_ / std::max(gap, tiny_distance)) : 1;
    return facing((glm::dot(receiver.normal, offset) + radius_) / distance) * cone * cone * window /
           (softened * softened);
}

Ray BakeLight::ray_from(const vec3& position, const vec2& square) const {
    if (distant_) return {position, disc_.direction(square), casts_shadows_ ? infinity : 0};
    const float distance = glm::distance(position_, position);
    if (distance < tiny_distance) return {position, {0, 1, 0}, 0};
    constexpr float max_radius = 0.9F;     // Of the distance: the sphere must not swallow the point.
    constexpr float stop_short = 0.9999F;  // Misses a shade modelled exactly on the sphere.
    if (const std::optional<Ray> stopped = walls_.stopped_ray(position)) return *stopped;
    const vec3 to_centre = (position_ - position) / distance;
    // The ray ends at the lamp's sphere, so that a bulb modelled inside it, or a ceiling behind it, casts no shadow.
    const float radius = std::min(radius_, max_radius * distance);
    const vec3 displacement = basis_around(to_centre) * vec3(radius * disc_point(square), distance);
    return {position, glm::normalize(displacement), casts_shadows_ ? stop_short * (distance - radius) : 0};
}

void ShadowRayBatch::add(TexelPoints& points, const BakeLight& light, uint32_t samples, DirectLight& result) {
    const size_t first_ray = rays_.size();
    for (uint32_t sample = 0; sample < samples; ++sample) {
        const SurfacePoint point = points[sample];
        Ray ray = light.ray_from(point.position, r2_point(sample, points.texel()));
        const float cosine = glm::dot(ray.direction, point.normal);
        if (cosine <= 0) continue;
        ray.origin = point.origin_towards(ray.direction);
        rays_.push_back(ray);
        weights_.emplace_back(cosine, std::max(glm::dot(light.arriving_at(point.position), point.normal), 0.0F) / pi);
    }
    if (rays_.size() > first_ray) entries_.push_back({&result, first_ray, rays_.size(), samples});
}

vec3 ShadowRayBatch::mean_tint(const RayScene& scene, const Entry& entry) const {
    vec4 sum(0);
    for (size_t ray = entry.first_ray; ray < entry.end_ray; ++ray) {
        if (shares_[ray] > 0) sum += shares_[ray] * weights_[ray].x * vec4(scene.tint(rays_[ray]), 1);
    }
    return sum.w > 0 ? vec3(sum) / sum.w : vec3(1);
}

void ShadowRayBatch::trace(const RayScene& scene) {
    shares_.resize(rays_.size());
    scene.transmittances(rays_, shares_);
    for (const Entry& entry : entries_) {
        vec2 seen(0);
        float cosines = 0;
        vec2 range(1, 0);  // Of the shares.
        for (size_t ray = entry.first_ray; ray < entry.end_ray; ++ray) {
            seen += shares_[ray] * weights_[ray];
            cosines += weights_[ray].x;
            range = {std::min(range.x, shares_[ray]), std::max(range.y, shares_[ray])};
        }
        *entry.result = {seen.x / cosines, seen.y / entry.samples, cosines > grazing_cosine * entry.samples, true};
        if (const float spread = range.y - range.x; spread > 0) {
            const float lit = std::clamp((entry.result->visibility - range.x) / spread, 0.0F, 1.0F);
            entry.result->variance = spread * spread * visibility_variance(lit, entry.samples);
        }
        if (scene.has_glass()) entry.result->tint = mean_tint(scene, entry);
    }
    rays_.clear();
    weights_.clear();
    entries_.clear();
}

std::vector<DirectLight> trace_direct_light(const TexelGrid& grid, const BakeLight& light, const ProgressScope& scope,
                                            uint32_t edge_samples) {
    std::vector<DirectLight> direct(grid.texels.size());
    const auto trace = [&](std::span<const uint32_t> indices, uint32_t samples, const ProgressScope& part) {
        Texels::for_each_group(indices.size(), part, [&](size_t first, size_t end) {
            TexelPoints points(grid);
            ShadowRayBatch batch;
            for (const uint32_t index : indices.subspan(first, end - first)) {
                if (is_surely_unlit(grid.texels[index], light)) continue;
                points.select(index);
                batch.add(points, light, samples, direct[index]);
            }
            batch.trace(grid.geometry().rays());
        });
    };
    std::vector<uint32_t> wanted(direct.size());
    std::iota(wanted.begin(), wanted.end(), 0);
    trace(wanted, first_pass_samples, scope.part(0, 0.4));

    std::vector<uint8_t> is_refined(direct.size());
    parallel_for(direct.size(),
                 [&](size_t index) { is_refined[index] = is_near_an_edge(grid, direct, index) ? 1 : 0; });
    std::erase_if(wanted, [&](uint32_t index) { return is_refined[index] == 0; });
    trace(wanted, edge_samples, scope.part(0.4, 1));
    // A few rays miss the faint ends of a penumbra and parts of a thin shadow, so those are followed outwards.
    while (!(wanted = next_to_partial_shadow(grid, direct, wanted, is_refined)).empty())
        trace(wanted, edge_samples, scope.part(1, 1));
    return direct;
}

void smooth_visibility(const TexelGrid& grid, std::vector<DirectLight>& direct) {
    std::vector<float> values(direct.size()), variances(direct.size());
    parallel_for(direct.size(), [&](size_t texel) {
        const DirectLight& light = direct[texel];
        values[texel] = light.facing ? light.visibility : -1;
        variances[texel] = light.facing ? light.variance : 0;
    });
    values = smooth_penumbrae(grid, std::move(values), variances);
    parallel_for(direct.size(), [&](size_t texel) {
        if (direct[texel].facing) direct[texel].visibility = std::min(values[texel], 1.0F);
    });
}

TracedLayer visibility_layer(const LayerFormat& format, const std::vector<DirectLight>& direct) {
    TracedLayer layer{format, std::vector<float>(direct.size()), {}, std::vector<uint8_t>(direct.size())};
    parallel_for(direct.size(), [&](size_t texel) {
        layer.values[texel] = direct[texel].visibility;
        layer.facing[texel] = direct[texel].facing ? 1 : 0;
    });
    return layer;
}

TracedLayer tint_layer(int density, const std::vector<DirectLight>& direct) {
    const size_t values = 3 * direct.size();
    TracedLayer layer{shadowmask_tint_layer(density), std::vector<float>(values), {}, std::vector<uint8_t>(values)};
    parallel_for(direct.size(), [&](size_t texel) {
        set_rgb(layer.values, texel, direct[texel].tint);
        // A texel in shadow takes its neighbours' tint, or filtering would give the light a white rim.
        std::fill_n(&layer.facing[3 * texel], 3, direct[texel].facing && direct[texel].visibility > 0 ? 1 : 0);
    });
    return layer;
}

}  // namespace gnomon::bake
