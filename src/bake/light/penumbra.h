// Takes the noise of shadow rays out of wide penumbrae, and leaves sharp shadows as they are.
#pragma once

#include "bake/texels/texels.h"

namespace gnomon::bake {

/// Of a visibility from quasi-random rays. One straight edge gives v (1 - v) / N^1.5, and many small casters up to
/// v (1 - v) / N.
inline float visibility_variance(float visibility, uint32_t samples) {
    return visibility * (1 - visibility) * std::pow(static_cast<float>(samples), -1.35F);
}

/// Fits a parabola to the texels on a line (Savitzky and Golay, 1964), which keeps a penumbra's width. The result is
/// `own` where the fit differs by more than noise would. `value_at(texel)` may be negative for none.
template <typename ValueAt>
float smoothed_along(const TexelGrid& grid, const Texel& texel, const ivec2& axis, float own, float variance,
                     const ValueAt& value_at) {
    if (!(variance > 0) || texel.validity != Validity::valid || texel.crossed_by_wall) return own;
    constexpr std::array fits{vec4(1, 0, 0, 0), vec4(1, 0, 0, 0), vec4(17, 12, -3, 0) / 35.0F,
                              vec4(7, 6, 3, -2) / 21.0F};
    vec4 pairs(own, 0, 0, 0);
    int reach = 0;
    const auto at = [&](int offset) {
        const int32_t other = grid.neighbour(texel, offset * axis);
        const bool is_open =
            other >= 0 && grid.texels[other].validity == Validity::valid && !grid.texels[other].crossed_by_wall;
        return is_open ? value_at(other) : -1.0F;
    };
    for (; reach + 1 < std::ssize(fits); ++reach) {
        const float before = at(-reach - 1), after = at(reach + 1);
        if (before < 0 || after < 0) break;
        // Full light and full shadow never change, so a fit across a penumbra's faint end would lose that end.
        if (before == 0 || after == 0 || before == 1 || after == 1) break;
        pairs[reach + 1] = before + after;
    }
    const float change = glm::dot(fits[reach], pairs) - own;
    constexpr float surely_noise = 3, surely_detail = 9;  // Squared changes, in variances.
    return std::max(own + change * (1 - glm::smoothstep(surely_noise, surely_detail, change * change / variance)),
                    0.0F);
}

inline constexpr std::array<ivec2, 2> smoothing_axes{ivec2(1, 0), ivec2(0, 1)};

/// Negative values are left out, and stay.
inline std::vector<float> smooth_penumbrae(const TexelGrid& grid, std::vector<float> values,
                                           std::span<const float> variances) {
    std::vector<float> next(values.size());
    for (const ivec2& axis : smoothing_axes) {
        parallel_for(values.size(), [&](size_t texel) {
            next[texel] = smoothed_along(grid, grid.texels[texel], axis, values[texel], variances[texel],
                                         [&](size_t other) { return values[other]; });
        });
        std::swap(values, next);
    }
    return values;
}

}  // namespace gnomon::bake
