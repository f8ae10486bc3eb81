// What the colours of each view mean. They are those of shaders/debug/diagnostics.glsl and measure/score.cpp.
#include "viewer/panels/panels.h"

namespace gnomon::viewer {
namespace {

constexpr ImU32 black = IM_COL32_BLACK, white = IM_COL32_WHITE;

ImU32 from_linear(float red, float green, float blue) {
    return ImGui::GetColorU32({srgb_from_linear(red), srgb_from_linear(green), srgb_from_linear(blue), 1});
}

void levels_legend(const ShadowSettings& shadow) {
    for (int level = 0; level < 4; ++level) {
        if (level > 0) ImGui::SameLine(0, 0);
        const char* meaning =
            shadow.uses_pages() ? "each level's texels are twice the last's" : "cascades, near to far";
        swatch(color::of_level(level), level == 3 ? meaning : "");
    }
    swatch(from_linear(0.45F, 0.33F, 0.6F), "past the fade");
    if (!shadow.uses_pages()) return;
    swatch(from_linear(0.5F, 0.45F, 0.4F), "pale: all lit or all dark, so not drawn");
    swatch(from_linear(0.03F, 0.03F, 0.03F), "turned from the light");
}

void lights_legend() {
    const std::array counts{
        from_linear(0.03F, 0.03F, 0.03F), from_linear(0.05F, 0.12F, 0.6F), from_linear(0.03F, 0.42F, 0.62F),
        from_linear(0.08F, 0.55F, 0.2F),  from_linear(0.55F, 0.7F, 0.06F), from_linear(0.95F, 0.62F, 0.05F),
        from_linear(0.9F, 0.35F, 0.55F),  from_linear(0.5F, 0.25F, 0.85F), from_linear(0.6F, 0.6F, 0.6F)};
    for (size_t count = 0; count < counts.size(); ++count) {
        if (count % 5 != 0) ImGui::SameLine();
        swatch(counts[count], count + 1 < counts.size() ? std::to_string(count) : "8 or more lights");
    }
    swatch(black, "rising lines: shadowed by a mask");
    swatch(IM_COL32(255, 39, 39, 255), "falling lines: a lamp has lost its mask");
    swatch(white, "level lines: a light has no shadow");
}

}  // namespace

void draw_legend(const Frame& frame) {
    switch (frame.view) {
        case View::shaded:
            return;
        case View::lightmap:
            return text("Baked light from the sky and the bounces");
        case View::error:
            swatch(IM_COL32(255, 51, 31, 255), "too bright");
            swatch(IM_COL32(38, 115, 255, 255), "too dark");
            swatch(IM_COL32(115, 115, 115, 255), "right, in light");
            return swatch(IM_COL32(26, 26, 26, 255), "right, in shadow; or not judged");
        case View::cascades:
        case View::pages:
            return levels_legend(frame.shadow);
        case View::texels:
            text("A hue is a chart of the lightmap, and a square a texel");
            return swatch(IM_COL32(150, 150, 150, 255), "has no lightmap");
        case View::lights:
            return lights_legend();
        default:
            swatch(white, shows_fog(frame.view) ? "all of the ray is in sunlight" : "lit");
            return swatch(black, "in shadow");
    }
}

}  // namespace gnomon::viewer
