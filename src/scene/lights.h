#pragma once

#include <algorithm>
#include <span>

#include "settings/description.h"

namespace gnomon {

/// The light with the shadow maps, or null. It has the mask too if its `bake` is `indirect`.
inline const Light* find_sun(std::span<const Light> lights) {
    for (const LightBake bake : {LightBake::indirect, LightBake::off}) {
        for (const Light& light : lights) {
            if (light.type == LightType::directional && light.bake == bake) return &light;
        }
    }
    return nullptr;
}

/// The light that has the shadowmask, or null.
inline const Light* masked_sun(std::span<const Light> lights) {
    const Light* sun = find_sun(lights);
    return sun != nullptr && sun->bake == LightBake::indirect ? sun : nullptr;
}

/// The factor on a point or spot light's intensity: inverse square, with KHR_lights_punctual's window.
inline float distance_falloff(float distance, float range) {
    const float share = range > 0 ? distance / range : 0;
    const float window = std::clamp(1 - share * share * share * share, 0.0F, 1.0F);
    return window * window / (distance * distance);
}

/// A spot light's factor is clamp(cosine to its axis * x + y, 0, 1) squared. Other lights get a constant 1.
inline vec2 cone_scale_and_offset(const Light& light) {
    if (light.type != LightType::spot) return {0, 1};
    const double outer = std::cos(glm::radians(light.angle));
    const double scale = 1 / std::max(std::cos(glm::radians(light.inner_angle)) - outer, 1e-3);
    return {scale, -outer * scale};
}

}  // namespace gnomon
