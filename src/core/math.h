#pragma once

#include <cmath>
#include <glm/glm.hpp>
#include <limits>
#include <numbers>

namespace gnomon {

using glm::dmat3, glm::dmat4, glm::mat3, glm::mat4;
using glm::dvec2, glm::dvec3, glm::dvec4;
using glm::ivec2, glm::ivec3, glm::ivec4;
using glm::uvec2, glm::uvec3, glm::uvec4;
using glm::vec2, glm::vec3, glm::vec4;

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float largest_half = 65504;  // Lightmaps, skies and reflections are kept as half floats.

/// An axis-aligned box; empty until something is added.
struct Bounds {
    vec3 min{infinity};
    vec3 max{-infinity};

    void add(const vec3& point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }
    void add(const Bounds& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    bool empty() const { return min.x > max.x; }
    vec3 centre() const { return 0.5F * (min + max); }
    vec3 size() const { return max - min; }
    float diagonal() const { return empty() ? 0.0F : glm::length(size()); }
    bool operator==(const Bounds&) const = default;
};

/// For linear RGB with Rec. 709 primaries.
inline float luminance(const vec3& color) {
    return glm::dot(color, vec3(0.2126F, 0.7152F, 0.0722F));
}

// The sRGB transfer function (IEC 61966-2-1) and its inverse.

inline float linear_from_srgb(float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

inline float srgb_from_linear(float value) {
    return value <= 0.0031308F ? value * 12.92F : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
}

}  // namespace gnomon
