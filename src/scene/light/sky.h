#pragma once

#include <glm/gtc/quaternion.hpp>
#include <memory>

#include "core/image.h"
#include "settings/description.h"

namespace gnomon {

struct SkySun;  // See sky_sun.h.

/// The environment light. Its radiance is `scale` times the image, or just `scale` if there is no image.
struct Sky {
    vec3 scale{0};
    std::shared_ptr<const Image<vec4>> image;  // Equirectangular; finite and not negative.
    std::shared_ptr<const SkySun> sun;         // Null if the image has none. `image` lacks it only while it is live.
    float rotation = 0;                        // Of the image, in radians about Y.

    vec3 turned(const vec3& image_direction) const { return glm::angleAxis(rotation, vec3(0, 1, 0)) * image_direction; }
    vec3 in_image(const vec3& direction) const { return glm::angleAxis(-rotation, vec3(0, 1, 0)) * direction; }
    bool operator==(const Sky&) const = default;
};

/// A sky that a model brings as meshes round the scene. It is drawn as the background, over the `Sky`.
struct SkyDome {
    std::vector<std::string> names;
    /// Equirectangular radiance, times alpha. Alpha is 0 where the meshes leave the `Sky` open.
    std::shared_ptr<const Image<vec4>> picture;
    bool glows = false;  // It is emissive, and so lights a scene whose `Sky` is black.
};

/// Where a unit direction falls in the image. The top row is +Y, the centre is -Z, and +X is to the right of the
/// centre.
inline vec2 sky_uv(const vec3& direction) {
    return {0.5F + std::atan2(direction.x, -direction.z) / (2 * pi),
            std::acos(glm::clamp(direction.y, -1.0F, 1.0F)) / pi};
}

/// The inverse of `sky_uv`.
inline vec3 sky_direction(const vec2& uv) {
    const float azimuth = (uv.x - 0.5F) * 2 * pi;
    const float ring = std::sin(uv.y * pi);
    return {ring * std::sin(azimuth), std::cos(uv.y * pi), -ring * std::cos(azimuth)};
}

/// Steradians, of each pixel in a row of the image.
inline double sky_pixel_solid_angle(ivec2 size, int row) {
    return 2 * pi * (std::cos(double{pi} * row / size.y) - std::cos(double{pi} * (row + 1) / size.y)) / size.x;
}

}  // namespace gnomon
