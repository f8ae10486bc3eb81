// The weights of four texels in a row, for a point at `t` between the middle two. They match shaders/lib/bicubic.glsl.
#pragma once

#include "core/math.h"

namespace gnomon::bake {

inline vec4 b_spline(float t) {
    const float s = 1 - t;
    return vec4(s * s * s, 4 + t * t * (3 * t - 6), 4 + s * s * (3 * s - 6), t * t * t) / 6.0F;
}

inline vec4 catmull_rom(float t) {
    const float s = 1 - t;
    return 0.5F * vec4(-t * s * s, 2 + t * t * (3 * t - 5), 2 + s * s * (3 * s - 5), -s * t * t);
}

/// Filters an image whose texels `fetch(x, y)` gives, at a point in texels. The result is clamped to 0..1.
template <typename Fetch>
float filter_mask(const ivec2& size, const vec2& coord, const Fetch& fetch) {
    const vec2 cell = glm::floor(coord - 0.5F);
    const vec4 columns = catmull_rom(coord.x - 0.5F - cell.x);
    const vec4 rows = catmull_rom(coord.y - 0.5F - cell.y);
    float sum = 0;
    for (int y = 0; y < 4; ++y) {
        for (int x = 0; x < 4; ++x) {
            const ivec2 tap = glm::clamp(ivec2(cell) + ivec2(x, y) - 1, ivec2(0), size - 1);
            sum += columns[x] * rows[y] * fetch(tap.x, tap.y);
        }
    }
    return glm::clamp(sum, 0.0F, 1.0F);
}

}  // namespace gnomon::bake
