#include "bake/light/lamps.h"

#include <bitset>
#include <map>

namespace gnomon::bake {
namespace {

/// Never 0, so that a lamp that is switched off still gets its mask.
float power_of(const vec3& color) {
    constexpr float least_power = 1e-12F;
    return std::max(luminance(color), least_power);
}

std::vector<LightBounds> lamp_bounds(const std::vector<const Light*>& lights, const dvec3& scene_origin) {
    std::vector<LightBounds> all;
    for (const Light* light : lights) {
        LightBounds& bounds = all.emplace_back(LightBounds{.power = power_of(light->color * light->intensity)});
        if (light->type == LightType::directional) continue;
        bounds.box = {light->position - scene_origin - light->size, light->position - scene_origin + light->size};
        if (light->range > 0) bounds.range = static_cast<float>(light->range);
    }
    return all;
}

/// What the first few rays found. Lamps share bits, which at worst makes an edge appear where there is none.
struct FirstRays {
    static constexpr size_t bits = 128;

    std::bitset<bits> lit;
    std::bitset<bits> shadowed;

    std::bitset<bits> partial() const { return lit & shadowed; }
};

/// Traces the texels of one group.
class LampTracer {
public:
    LampTracer(const TexelGrid& grid, const Lamps& lamps, const LampSampling& sampling)
        : grid_(grid), lamps_(lamps), sampling_(sampling), points_(grid), sampler_(grid.geometry().rays()) {}

    /// Of the `wanted` lamps.
    FirstRays trace_first_rays(size_t texel, uint32_t samples, const std::bitset<FirstRays::bits>& wanted) {
        select(texel);
        for (size_t index = 0; index < found_.traced.size(); ++index) {
            if (wanted[bit(index)]) batch_.add(points_, source(index), samples, found_.traced[index]);
        }
        batch_.trace(grid_.geometry().rays());
        FirstRays result;
        for (size_t index = 0; index < found_.traced.size(); ++index) {
            const DirectLight& direct = found_.traced[index];
            if (direct.visibility > 0) result.lit.set(bit(index));
            if (direct.traced && (direct.visibility < 1 || direct.tint != vec3(1))) result.shadowed.set(bit(index));
        }
        return result;
    }

    const LampsAtTexel& trace(size_t texel, std::span<const FirstRays> first_rays) {
        select(texel);
        const FirstRays near = first_rays_around(texel, first_rays);
        float total = found_.cut.rest_importance();
        for (size_t index = 0; index < found_.traced.size(); ++index) total += near.lit[bit(index)] ? weight(index) : 0;
        for (size_t index = 0; index < found_.traced.size(); ++index) {
            if (!near.lit[bit(index)]) continue;
            if (near.shadowed[bit(index)]) {
                batch_.add(points_, source(index), edge_samples_for(weight(index) / total), found_.traced[index]);
            } else {
                found_.traced[index] = {1, unshadowed_irradiance(source(index))};
            }
        }
        batch_.trace(grid_.geometry().rays());
        found_.exact = sum_of_exact();
        found_.rest = sampler_.estimate(lamps_, found_.cut, receiver_, points_, sampling_.rest_samples);
        return found_;
    }

private:
    /// Noise in a lamp's shadow edge shows only as much as the lamp's share of the light.
    static uint32_t edge_samples_for(float share) {
        constexpr float full_share = 0.125F;
        uint32_t samples = 2 * first_pass_samples;
        while (samples < default_edge_samples && samples * full_share < share * default_edge_samples) samples *= 2;
        return samples;
    }

    void select(size_t texel) {
        points_.select(texel);
        receiver_ = receiver_of(grid_, grid_.texels[texel]);
        lamps_.tree().find_strongest(receiver_, sampling_.exact_lamps, sampling_.blend, found_.cut);
        found_.traced.assign(found_.cut.exact.size(), {});
    }

    FirstRays first_rays_around(size_t texel, std::span<const FirstRays> first_rays) const {
        FirstRays near;
        for (int y = -1; y <= 1; ++y) {
            for (int x = -1; x <= 1; ++x) {
                const int32_t other = grid_.neighbour(grid_.texels[texel], {x, y});
                if (other < 0) continue;
                near.lit |= first_rays[other].lit;
                near.shadowed |= first_rays[other].shadowed;
            }
        }
        return near;
    }

    float unshadowed_irradiance(const BakeLight& light) {
        float sum = 0;
        for (uint32_t sample = 0; sample < first_pass_samples; ++sample) {
            const SurfacePoint point = points_[sample];
            sum += std::max(glm::dot(light.arriving_at(point.position), point.normal), 0.0F);
        }
        return sum / (pi * first_pass_samples);
    }

    TexelLight sum_of_exact() const {
        TexelLight sum;
        for (size_t index = 0; index < found_.traced.size(); ++index) {
            if (found_.traced[index].irradiance == 0) continue;
            const LightCut::Exact& exact = found_.cut.exact[index];
            const Lamps::Lamp& lamp = lamps_[exact.light];
            const vec3 light = lamp.color * (exact.share * found_.traced[index].irradiance) * found_.traced[index].tint;
            const DirectLight& traced = found_.traced[index];
            const float unshadowed = traced.variance > 0 ? luminance(light) / traced.visibility : 0;
            sum.variance += unshadowed * unshadowed * traced.variance;
            sum.light += light;
            sum.to_bounce += lamp.indirect * light;
            const vec3 to_light = lamp.source.ray_from(receiver_.position, disc_centre).direction;
            sum.lean += lean_of(luminance(light), to_light, receiver_.normal);
        }
        return sum;
    }

    const BakeLight& source(size_t index) const { return lamps_[found_.cut.exact[index].light].source; }
    size_t bit(size_t index) const { return found_.cut.exact[index].light % FirstRays::bits; }
    float weight(size_t index) const { return found_.cut.exact[index].importance * found_.cut.exact[index].share; }

    const TexelGrid& grid_;
    const Lamps& lamps_;
    const LampSampling& sampling_;
    TexelPoints points_;
    ShadowRayBatch batch_;
    LightSampler sampler_;
    Receiver receiver_;
    LampsAtTexel found_;
};

/// A few rays miss the faint ends of a penumbra, so more rays follow it outwards from the texels that are partly lit.
void follow_penumbrae(const TexelGrid& grid, const Lamps& lamps, const LampSampling& sampling,
                      std::vector<FirstRays>& first_rays, const ProgressScope& scope) {
    constexpr uint32_t samples = 32;
    std::map<uint32_t, std::bitset<FirstRays::bits>> tried;  // By texel.
    std::vector<uint32_t> grown;
    for (uint32_t texel = 0; texel < first_rays.size(); ++texel) {
        if (first_rays[texel].partial().any()) grown.push_back(texel);
    }
    while (!grown.empty()) {
        std::map<uint32_t, std::bitset<FirstRays::bits>> next;
        for (const uint32_t texel : grown) {
            for (const ivec2& side : four_sides) {
                const int32_t other = grid.neighbour(grid.texels[texel], side);
                if (other < 0 || grid.texels[other].validity != Validity::valid) continue;
                auto wanted = first_rays[texel].partial() & ~first_rays[other].partial();
                if (wanted.any() && (wanted &= ~tried[other]).any()) next[other] |= wanted;
            }
        }
        const std::vector listed(next.begin(), next.end());
        Texels::for_each_group(listed.size(), scope, [&](size_t first, size_t end) {
            LampTracer tracer(grid, lamps, sampling);
            for (const auto& [texel, wanted] : std::span(listed).subspan(first, end - first)) {
                const FirstRays found = tracer.trace_first_rays(texel, samples, wanted);
                first_rays[texel].lit |= found.lit;
                first_rays[texel].shadowed |= found.shadowed;
            }
        });
        grown.clear();
        for (const auto& [texel, wanted] : listed) {
            tried[texel] |= wanted;
            if ((first_rays[texel].partial() & wanted).any()) grown.push_back(texel);
        }
    }
}

}  // namespace

Lamps::Lamps(const std::vector<const Light*>& lights, const Geometry& geometry)
    : tree_(lamp_bounds(lights, geometry.scene().origin), [this](uint32_t index, const Receiver& receiver) {
          return power_of(lamps_[index].color) * lamps_[index].source.most_irradiance(receiver);
      }) {
    for (const Light* light : lights) {
        lamps_.push_back({{*light, geometry}, light->color * light->intensity, static_cast<float>(light->indirect)});
    }
}

LightSample Lamps::sample(const LightCut& cut, const Receiver& receiver, const SurfacePoint& point, double choice,
                          const vec2& square) const {
    const std::optional<LightTree::Choice> chosen = tree_.choose(cut, receiver, choice);
    if (!chosen) return {};
    const Lamp& lamp = lamps_[chosen->light];
    Ray ray = lamp.source.ray_from(point.position, square);
    ray.origin = point.origin_towards(ray.direction);
    return {ray, lamp.color * (chosen->weight * glm::length(lamp.source.arriving_at(point.position))), lamp.indirect};
}

void trace_lamps(const TexelGrid& grid, const Lamps& lamps, const LampSampling& sampling, const ProgressScope& scope,
                 const std::function<void(size_t texel, const LampsAtTexel&)>& take) {
    if (lamps.size() == 0) return;
    const auto for_each_open_texel = [&](const ProgressScope& part, const auto& body) {
        grid.texels.for_each_group(part, [&](size_t first, size_t end) {
            LampTracer tracer(grid, lamps, sampling);
            for (size_t texel = first; texel < end; ++texel) {
                if (grid.texels[texel].validity != Validity::sealed) body(tracer, texel);
            }
        });
    };
    std::vector<FirstRays> first_rays(grid.texels.size());
    for_each_open_texel(scope.part(0, 0.3), [&](LampTracer& tracer, size_t texel) {
        first_rays[texel] = tracer.trace_first_rays(texel, first_pass_samples, ~std::bitset<FirstRays::bits>());
    });
    if (sampling.exact_lamps > 0) follow_penumbrae(grid, lamps, sampling, first_rays, scope.part(0.3, 0.3));
    for_each_open_texel(scope.part(0.3, 1),
                        [&](LampTracer& tracer, size_t texel) { take(texel, tracer.trace(texel, first_rays)); });
}

}  // namespace gnomon::bake
