// What a held slider does: the marks over the picture, and a close-up before and after.
#include "viewer/panels/panels.h"

namespace gnomon::viewer {
namespace {

constexpr float magnification = 4;
constexpr float inset_ems = 10;

/// `seen` is the part of `area` to show.
void close_up(const char* title, const DisplayTexture& picture, const Rect& area, const Rect& seen) {
    ImGui::BeginGroup();
    const Rect inset = reserve_canvas(title, seen.size * magnification);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(im(inset.corner), im(inset.end()), true);
    draw_picture(list, picture, {inset.corner + (area.corner - seen.corner) * magnification, area.size * magnification},
                 Sampling::sharp);
    list.PopClipRect();
    text(title, color::faint);
    ImGui::EndGroup();
}

}  // namespace

void draw_slider_effect(const Session& session, const Rect& area) {
    const SliderEffect& effect = session.viewport.slider_effect();
    const std::optional<HeldSlider>& slider = session.tools.held_slider;
    if (!slider || effect.marks() == 0) return;
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    blend_picture(list, effect.marks(), area);
    const std::optional<vec2> place = effect.place();
    const vec2 corner(place && place->x > 0.5F && place->y > 0.5F ? 0 : 1, 1);
    begin_overlay("slider effect", area.at(corner) + em(overlay_margin) * (1.0F - 2.0F * corner), corner);
    if (place) {
        const vec2 size = glm::min(vec2(em(inset_ems / magnification)), area.size);
        const Rect seen{glm::clamp(area.at(*place) - size / 2.0F, area.corner, area.end() - size), size};
        list.AddRect(im(seen.corner - 2.0F), im(seen.end() + 2.0F), color::highlight, 0.0F, 0, 2.0F);
        close_up("Before", effect.before(), area, seen);
        ImGui::SameLine();
        close_up("Now", session.viewport.sides()[0].picture, area, seen);
        text(fmt::format("{:.2g}% of the pixels changed", std::min(100 * effect.changed_share(), 99.0)));
        swatch(color::bad, "brighter");
        ImGui::SameLine();
        swatch(IM_COL32(51, 140, 255, 255), "darker");
    } else {
        text("No pixel of this view has changed.");
    }
    if (slider->moves_fade) swatch(color::violet, "where the shadow maps fade out");
    ImGui::End();
}

}  // namespace gnomon::viewer
