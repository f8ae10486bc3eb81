#include "workflow/first_picture/first_light.h"

#include <algorithm>

#include "core/parallel.h"
#include "scene/light/lights.h"
#include "trace/sampling.h"

namespace gnomon {
namespace {

constexpr uint32_t paths = 48;  // From each seen point.

struct LightMeter {
    const SceneRays& rays;
    const SceneDescription& description;
    dvec3 origin;
    const Light* sun = find_sun(description.lights);
    uint32_t bounces = bare_model_bounces;  // Whatever the settings say, so that a quick bake gets the same exposure.

    vec3 irradiance_from(const Light& light, const SurfacePoint& point) const {
        const vec3 power = light.color * light.intensity;
        const vec3 axis = glm::normalize(light.direction);
        if (light.type == LightType::directional) return power * rays.lit_share(point, -axis);
        const vec3 offset = vec3(light.position - origin) - point.position;
        const float distance = std::max(glm::length(offset), 1e-20F);
        const vec2 cone = cone_scale_and_offset(light);
        const float in_cone = std::clamp(cone.x * -glm::dot(axis, offset / distance) + cone.y, 0.0F, 1.0F);
        return power * in_cone * in_cone * distance_falloff(distance, static_cast<float>(light.range)) *
               rays.lit_share(point, offset / distance, distance - static_cast<float>(light.size));
    }

    /// Each path takes the sun, and one of all the lights in turn.
    vec3 radiance(SurfaceHit hit, uint32_t path, uint32_t seed) const {
        constexpr uint32_t sure_bounces = 2;
        const std::vector<Light>& lights = description.lights;
        const Light& light = lights[(seed * paths + path) % lights.size()];
        vec3 sum(0), carried(1);
        for (uint32_t bounce = 0; bounce <= bounces; ++bounce) {
            sum += carried * hit.emission;
            carried *= hit.albedo;
            if (sun != nullptr) sum += carried * irradiance_from(*sun, hit.point) / pi;
            if (&light != sun)
                sum += carried * irradiance_from(light, hit.point) * (static_cast<float>(lights.size()) / pi);
            if (bounce >
                sure_bounces) {  // Russian roulette: a dim path ends early, and those that go on count for more.
                const float chance = std::min(std::max({carried.r, carried.g, carried.b}), 1.0F);
                if (unit_float(mix_bits(mix_bits(seed * paths + path) + bounce)) >= chance) break;
                carried /= chance;
            }
            const vec3 direction =
                basis_around(hit.point.face_normal) * cosine_direction(r2_point(path, mix_bits(seed) + bounce));
            const auto next = rays.trace({hit.point.position, direction});
            if (!next) return sum + carried * vec3(description.sky.color * description.sky.intensity);
            hit = *next;
        }
        return sum;
    }
};

}  // namespace

std::optional<dvec3> sun_that_reaches(const SceneRays& rays, std::span<const SurfaceHit> seen) {
    constexpr float least_cosine = 0.2F, wanted_share = 0.3F, least_share = 0.01F;
    constexpr float floor_weight = 5;  // Shadows read best there.
    std::optional<dvec3> best;
    float best_merit = least_share;
    for (const double elevation : {25.0, 40.0, 52.0, 62.0, 70.0, 77.0}) {  // Degrees. A higher sun leaves walls unlit.
        for (int turn = 0; turn < 12; ++turn) {
            const double azimuth = glm::radians(20.0 + 30 * turn), ring = std::cos(glm::radians(elevation));
            const dvec3 to_sun(ring * std::cos(azimuth), std::sin(glm::radians(elevation)), ring * std::sin(azimuth));
            float lit = 0, all = std::numeric_limits<float>::min();
            for (const SurfaceHit& hit : seen) {
                const float weight = hit.point.face_normal.y > 0.5F ? floor_weight : 1;
                all += weight;
                if (rays.lit_share(hit.point, to_sun) > least_cosine) lit += weight;
            }
            const float share = lit / all;
            const float merit = std::min(share, wanted_share * (1 - share) / (1 - wanted_share));
            if (merit <= best_merit) continue;
            best_merit = merit;
            best = glm::round(-100.0 * to_sun) / 100.0;
        }
    }
    return best;
}

std::vector<float> sorted_luminances(const SceneRays& rays, std::span<const SurfaceHit> seen,
                                     const SceneDescription& description, const dvec3& origin) {
    const LightMeter meter{rays, description, origin};
    std::vector<float> luminances(seen.size());
    parallel_for(seen.size(), [&](size_t index) {
        for (uint32_t path = 0; path < paths; ++path) {
            luminances[index] += luminance(meter.radiance(seen[index], path, static_cast<uint32_t>(index))) / paths;
        }
    });
    std::erase_if(luminances, [](float value) { return !std::isfinite(value); });
    std::ranges::sort(luminances);
    return luminances;
}

}  // namespace gnomon
