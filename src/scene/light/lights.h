#pragma once

#include <algorithm>
#include <span>

#include "settings/description.h"

namespace gnomon {

/// The sun is the light whose mask is the lightmap's alpha, and whose maps follow `shadow.layout`: the first
/// directional light whose `bake` is `indirect` or `automatic`, or else the first whose `bake` is `off`. Null if there
/// is none.
inline const Light* find_sun(std::span<const Light> lights) {
    const Light* unbaked = nullptr;
    for (const Light& light : lights) {
        if (light.type != LightType::directional || light.bake == LightBake::all) continue;
        if (light.bake != LightBake::off) return &light;
        if (unbaked == nullptr) unbaked = &light;
    }
    return unbaked;
}

/// The sun if it also has the shadowmask, which needs `bake` to be `indirect`; otherwise null.
inline const Light* masked_sun(std::span<const Light> lights) {
    const Light* sun = find_sun(lights);
    return sun != nullptr && sun->bake == LightBake::indirect ? sun : nullptr;
}

/// The light whose visibility the views and the scores show: the one of that name, or else the sun, or else the first.
/// Null if there are no lights.
inline const Light* find_shown_light(std::span<const Light> lights, std::string_view name) {
    const auto named = name.empty() ? lights.end() : std::ranges::find(lights, name, &Light::name);
    if (named != lights.end()) return &*named;
    const Light* sun = find_sun(lights);
    return sun != nullptr || lights.empty() ? sun : lights.data();
}

/// The factor on a point or spot light's intensity: the inverse square of the distance, faded to zero at
/// `range` as KHR_lights_punctual recommends. A range of 0 has no limit.
inline float distance_falloff(float distance, float range) {
    const float share = range > 0 ? distance / range : 0;
    const float window = std::clamp(1 - share * share * share * share, 0.0F, 1.0F);
    return window / (distance * distance);
}

/// A spot light's cone attenuates by clamp(x * cos(angle from its axis) + y, 0, 1) squared, as in KHR_lights_punctual.
/// For other lights this gives 1 everywhere.
inline vec2 cone_scale_and_offset(const Light& light) {
    if (light.type != LightType::spot) return {0, 1};
    constexpr double min_cosine_gap = 1e-3;  // Keeps the scale finite if the inner and outer angles are equal.
    const double outer = std::cos(glm::radians(light.angle));
    const double scale = 1 / std::max(std::cos(glm::radians(light.inner_angle)) - outer, min_cosine_gap);
    return {scale, -outer * scale};
}

}  // namespace gnomon
