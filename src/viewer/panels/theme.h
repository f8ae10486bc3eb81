#pragma once

#include <imgui.h>

#include <array>

namespace gnomon::viewer {

namespace color {
inline constexpr ImU32 text = IM_COL32(226, 228, 233, 255);
inline constexpr ImU32 faint = IM_COL32(146, 152, 165, 255);
inline constexpr ImU32 panel = IM_COL32(26, 28, 34, 255);
inline constexpr ImU32 inset = IM_COL32(16, 17, 21, 255);
inline constexpr ImU32 control = IM_COL32(43, 46, 56, 255);
inline constexpr ImU32 hovered = IM_COL32(58, 62, 75, 255);
inline constexpr ImU32 line = IM_COL32(70, 75, 89, 255);
inline constexpr ImU32 accent = IM_COL32(245, 176, 65, 255);
inline constexpr ImU32 highlight = IM_COL32(255, 235, 110, 255);
inline constexpr ImU32 dim_accent = IM_COL32(122, 86, 34, 255);
inline constexpr ImU32 sky = IM_COL32(104, 172, 240, 255);
inline constexpr ImU32 bad = IM_COL32(245, 105, 95, 255);
inline constexpr ImU32 good = IM_COL32(120, 205, 140, 255);
inline constexpr ImU32 violet = IM_COL32(190, 140, 235, 255);
inline constexpr ImU32 teal = IM_COL32(90, 210, 205, 255);
inline constexpr ImU32 pink = IM_COL32(235, 140, 190, 255);

/// Colours for the passes in the timing plot.
inline constexpr std::array series{bad, accent, good, sky, violet, teal, pink, faint};

/// The colour that a cascade or a level of pages has in the `cascades` and `pages` views.
constexpr ImU32 of_level(int level) {
    constexpr std::array levels{bad, accent, good, sky};
    return levels.at(level % levels.size());
}

constexpr ImU32 with_alpha(ImU32 rgb, unsigned alpha) {
    return (rgb & ~IM_COL32_A_MASK) | (alpha << IM_COL32_A_SHIFT);
}
}  // namespace color

/// Sets the style and the font. `scale` multiplies all sizes, in window coordinates; `density` is pixels per
/// coordinate.
void apply_theme(float scale, float density);

}  // namespace gnomon::viewer
