// What MTL and the formats read through Assimp have in common: Blinn-Phong highlights, and UVs whose v runs up.
#pragma once

#include <algorithm>

#include "core/math.h"

namespace gnomon {

/// NaN gives `low`.
inline double clamped_number(double value, double low, double high) {
    return std::fmin(std::fmax(value, low), high);
}

inline dvec3 clamped_color(const dvec3& color, double high = 1) {
    return {clamped_number(color.r, 0, high), clamped_number(color.g, 0, high), clamped_number(color.b, 0, high)};
}

/// A Blinn-Phong exponent n matches the microfacet width sqrt(2 / (n + 2)) (Walter et al. 2007), and that width is the
/// square of the roughness.
inline float roughness_from_shininess(float exponent) {
    return std::pow(2 / (exponent + 2), 0.25F);
}

inline float specular_from_highlight(const vec3& color) {
    constexpr float plain_highlight = 0.5F;  // The Ks that Blender writes for an ordinary dielectric.
    return std::min(std::max({color.r, color.g, color.b}) / plain_highlight, 1.0F);
}

/// The file's v runs up the image, and Gnomon's runs down.
inline glm::mat3x2 flipped_uv_transform(const vec2& scale, const vec2& offset) {
    return {scale.x, 0, 0, scale.y, offset.x, 1 - scale.y - offset.y};
}

}  // namespace gnomon
