// Triangles in texel space, where texel (x, y) has its centre at (x + 0.5, y + 0.5).
#pragma once

#include <algorithm>
#include <array>

#include "core/math.h"

namespace gnomon::bake {

using FlatTriangle = std::array<vec2, 3>;

/// A triangle covers a texel if it overlaps its square. One that only touches the border does not.
inline constexpr float coverage_radius = 0.5F - 1.0F / 4096;
/// A bicubic filter reads texels up to two away. Over the last 1/64 of that, their weight is negligible.
inline constexpr float filter_radius = 2 - 1.0F / 64;

inline constexpr std::array four_sides{ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1)};

inline float cross(const vec2& a, const vec2& b) {
    return a.x * b.y - a.y * b.x;
}

inline vec2 point_in(const FlatTriangle& triangle, const vec2& barycentric) {
    return triangle[0] + barycentric.x * (triangle[1] - triangle[0]) + barycentric.y * (triangle[2] - triangle[0]);
}

inline FlatTriangle scaled(FlatTriangle triangle, int factor) {
    for (vec2& corner : triangle) corner *= static_cast<float>(factor);
    return triangle;
}

/// The range of x of the part of a triangle between two values of y.
inline vec2 extent_in_band(const FlatTriangle& triangle, float bottom, float top) {
    vec2 extent(infinity, -infinity);
    for (int edge = 0; edge < 3; ++edge) {
        vec2 low = triangle[edge];
        vec2 high = triangle[(edge + 1) % 3];
        if (low.y > high.y) std::swap(low, high);
        if (high.y < bottom || low.y > top) continue;
        const auto x_at = [&](float y) { return glm::mix(low.x, high.x, (y - low.y) / (high.y - low.y)); };
        const float first = low.y < bottom ? x_at(bottom) : low.x;
        const float second = high.y > top ? x_at(top) : high.x;
        extent = {std::min({extent.x, first, second}), std::max({extent.y, first, second})};
    }
    return extent;
}

/// Conservative rasterisation: calls `visit(x, y)` for each texel of a `size` grid whose centre is within `radius` of
/// the triangle along both axes.
template <typename Visit>
void for_each_texel(const FlatTriangle& triangle, float radius, const ivec2& size, const Visit& visit) {
    const auto first = [radius](float low) { return std::max(static_cast<int>(std::ceil(low - radius - 0.5F)), 0); };
    const auto last = [radius](float high) { return static_cast<int>(std::floor(high + radius - 0.5F)); };
    const auto [bottom, top] = std::minmax({triangle[0].y, triangle[1].y, triangle[2].y});
    const int last_row = std::min(last(top), size.y - 1);
    for (int y = first(bottom); y <= last_row; ++y) {
        const float centre = static_cast<float>(y) + 0.5F;
        const vec2 extent = extent_in_band(triangle, centre - radius, centre + radius);
        if (extent.x > extent.y) continue;
        const int last_column = std::min(last(extent.y), size.x - 1);
        for (int x = first(extent.x); x <= last_column; ++x) visit(x, y);
    }
}

/// Calls `visit(x, y)` for each texel whose centre is clearly inside, so triangles that only touch share none.
template <typename Visit>
void for_each_centre_inside(const FlatTriangle& triangle, const ivec2& size, const Visit& visit) {
    constexpr float clearly = 1.0F / 64;  // In texels. More than the rounding errors on the largest page.
    const float side = cross(triangle[1] - triangle[0], triangle[2] - triangle[0]) < 0 ? -1 : 1;
    for_each_texel(triangle, 0, size, [&](int x, int y) {
        for (int edge = 0; edge < 3; ++edge) {
            const vec2 along = triangle[(edge + 1) % 3] - triangle[edge];
            if (side * cross(along, vec2(x, y) + 0.5F - triangle[edge]) <= clearly * glm::length(along)) return;
        }
        visit(x, y);
    });
}

}  // namespace gnomon::bake
