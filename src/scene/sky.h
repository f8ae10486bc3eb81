#pragma once

#include <memory>

#include "core/image.h"
#include "settings/description.h"

namespace gnomon {

/// Radiance from beyond the scene: `scale` times the image, or `scale` alone where there is none.
struct Sky {
    vec3 scale{0};
    std::shared_ptr<const Image<vec4>> image;  // Equirectangular; finite and not negative.
    bool operator==(const Sky&) const = default;
};

Sky load_sky(const SkySettings& settings);

/// The image's top row is +Y, its middle looks along -Z, and +X lies to the right of that.
inline vec2 sky_uv(const vec3& direction) {
    return {0.5F + std::atan2(direction.x, -direction.z) / (2 * pi),
            std::acos(glm::clamp(direction.y, -1.0F, 1.0F)) / pi};
}

inline vec3 sky_direction(const vec2& uv) {
    const float azimuth = (uv.x - 0.5F) * 2 * pi;
    const float ring = std::sin(uv.y * pi);
    return {ring * std::sin(azimuth), std::cos(uv.y * pi), -ring * std::cos(azimuth)};
}

}  // namespace gnomon
