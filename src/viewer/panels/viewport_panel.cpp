// The picture, and what is drawn over it.
#include "viewer/panels/panels.h"
#include "viewer/panels/technique_items.h"

namespace gnomon::viewer {
namespace {

/// Draws both sides of the split screen over `placed`, clipped to `visible`.
void draw_sides(ImDrawList& list, const Session& session, const Rect& placed, const Rect& visible, bool sharp) {
    const auto& sides = session.viewport.sides();
    const bool split = session.tools.split;
    const float divider = split ? std::round(placed.at(vec2(session.tools.divider)).x) : placed.end().x;
    const auto draw_between = [&](const DisplayTexture& picture, float left, float right) {
        left = std::max(left, visible.corner.x);
        right = std::min(right, visible.end().x);
        if (left >= right) return;
        list.PushClipRect({left, visible.corner.y}, {right, visible.end().y});
        draw_picture(list, picture, placed, sharp ? Sampling::sharp : Sampling::smooth);
        list.PopClipRect();
    };
    draw_between(sides[0].picture, placed.corner.x, divider);
    if (!split) return;
    draw_between(sides[1].picture, divider, placed.end().x);
    list.PushClipRect(im(visible.corner), im(visible.end()));
    list.AddRectFilled({divider - 1, visible.corner.y}, {divider + 1, visible.end().y}, color::text);
    list.PopClipRect();
}

/// Dims what a capture leaves out.
void draw_capture_frame(ImDrawList& list, const Session& session, const Rect& area) {
    const vec2 capture = session.document.edited().description.capture.size;
    const vec2 margin =
        glm::round((area.size - capture * std::min(area.size.x / capture.x, area.size.y / capture.y)) / 2.0F);
    if (margin == vec2(0)) return;
    const vec2 band = glm::mix(area.size, margin, glm::greaterThan(margin, vec2(0)));
    for (const vec2 corner : {area.corner, area.end() - band})
        list.AddRectFilled(im(corner), im(corner + band), IM_COL32(0, 0, 0, 80));
    list.AddRect(im(area.corner + margin), im(area.end() - margin), color::with_alpha(color::text, 150));
    const char* label = "F12 captures this frame";
    const vec2 corner = area.end() - margin - from_im(ImGui::CalcTextSize(label)) - em(0.3F);
    list.AddText(im(corner + 1.0F), color::inset, label);
    list.AddText(im(corner), color::text, label);
}

void draw_divider_handle(ImDrawList& list, vec2 centre) {
    list.AddCircleFilled(im(centre), em(0.8F), color::text, 24);
    for (const float side : {-1.0F, 1.0F}) {
        const auto at = [&](float x, float y) { return im(centre + ImGui::GetFontSize() * vec2(x, y) * side); };
        list.AddTriangleFilled(at(0.15F, -0.3F), at(0.55F, 0), at(0.15F, 0.3F), color::panel);
    }
}

void draw_magnifier(ImDrawList& list, const UiState& ui, const Rect& area) {
    const vec2 mouse = from_im(ImGui::GetMousePos());
    const Rect lens{mouse - em(8), vec2(2 * em(8))};
    const Rect enlarged{mouse + (area.corner - mouse) * ui.magnification, area.size * ui.magnification};
    list.AddRectFilled(im(lens.corner - 2.0F), im(lens.end() + 2.0F), color::text);
    draw_sides(list, ui.session, enlarged, lens, true);
    const vec2 corner = lens.at({0, 1}) - vec2(0, em(1.3F));
    list.AddRectFilled(im(corner), im(corner + vec2(em(2.4F), em(1.3F))), color::panel);
    list.AddText(im(corner + vec2(em(0.3F), em(0.15F))), color::text, fmt::format("{}×", ui.magnification).c_str());
}

void draw_inspected_point(ImDrawList& list, const Viewport& viewport, const Rect& area) {
    const auto& point = viewport.inspected_point();
    if (!point) return;
    const dvec3 place = viewport.frame().viewpoint.project(point->position);
    if (place.z <= 0 || std::abs(place.x) > 1 || std::abs(place.y) > 1) return;
    const ImVec2 centre = im(area.at_ndc(dvec2(place)));
    list.AddCircle(centre, em(0.5F), color::inset, 24, em(0.3F));
    list.AddCircle(centre, em(0.5F), color::accent, 24, em(0.14F));
}

bool begin_side_menu(const std::string& shown) {
    ImGui::SetNextItemWidth(em(11));
    return ImGui::BeginCombo("##technique", shown.c_str(), ImGuiComboFlags_HeightLargest);
}

void left_side_menu(Session& session, const std::string& shown) {
    if (!begin_side_menu(shown)) return;
    if (const auto chosen = technique_items(session.techniques.all(), shown)) session.document.use_technique(*chosen);
    ImGui::EndCombo();
}

void right_side_menu(Session& session, const std::string& shown) {
    if (!begin_side_menu(shown)) return;
    Tools& tools = session.tools;
    for (const std::string_view comparison : {compare_with_truth, compare_with_no_mask, compare_with_other_layout}) {
        const std::string name = comparison == compare_with_other_layout
                                     ? other_layout_label(session.description().shadow)
                                     : std::string(comparison);
        if (ImGui::Selectable(name.c_str(), comparison == tools.comparison)) tools.comparison = comparison;
    }
    if (const auto chosen = technique_items(session.techniques.all(), shown)) {
        tools.comparison = compare_with_technique;
        tools.other_technique = *chosen;
    }
    ImGui::EndCombo();
}

void draw_score(const std::optional<Score>& score) {
    const auto row = [&](const char* name, double Score::*figure, const char* help) {
        ImGui::BeginGroup();
        text(name, color::faint);
        ImGui::SameLine(em(3.2F));
        text(score ? fmt::format("{:.2f}%", (*score).*figure) : "...");
        ImGui::EndGroup();
        tooltip(help);
    };
    row("Error", &Score::error, "The mean difference from ray-traced visibility, on surfaces turned to the light.");
    row("Leak", &Score::leak, "The share of deep shadow that shows more than 10% light.");
    row("Acne", &Score::acne, "The share of open sunlight that shows less than 90% light.");
}

void draw_captions(Session& session, const Rect& area) {
    const Tools& tools = session.tools;
    const View view = session.viewport.frame().view;
    const auto& sides = session.viewport.sides();
    const bool scored = tools.scores || view == View::error;
    if (!tools.split && !scored && !tools.holding_truth && !tools.holding_no_mask && view == View::shaded) return;

    begin_overlay("left caption", area.corner + em(overlay_margin), {0, 0});
    if (tools.split) {
        left_side_menu(session, sides[0].label);
    } else {
        text(sides[0].label, color::accent);
    }
    if (scored) draw_score(sides[0].score);
    draw_legend(session.viewport.frame());
    ImGui::End();
    if (!tools.split) return;

    begin_overlay("right caption", area.at({1, 0}) + vec2(-em(overlay_margin), em(overlay_margin)), {1, 0});
    right_side_menu(session, sides[1].label);
    if (scored && tools.comparison != compare_with_truth) draw_score(sides[1].score);
    ImGui::End();
}

}  // namespace

void draw_viewport(UiState& ui, const Rect& area) {
    Session& session = ui.session;
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    // A picture that fits pixel for pixel needs no filter, which spares a software renderer much work.
    draw_sides(list, session, area, area, session.viewport.is_full_resolution());
    if (!session.viewport.frame().scene) {
        const char* notice = "Compiling shaders...";
        list.AddText(im(glm::round(area.at(vec2(0.5F)) - 0.5F * from_im(ImGui::CalcTextSize(notice)))), color::faint,
                     notice);
    }
    draw_capture_frame(list, session, area);
    if (session.shadows_are_frozen()) draw_frozen_outlines(session.viewport, area);
    draw_editing_overlay(ui, area);
    if (session.tools.split) draw_divider_handle(list, area.at({session.tools.divider, 0.5F}));
    draw_inspected_point(list, session.viewport, area);
    if (session.tools.magnifier && ui.mouse_is_on_picture) draw_magnifier(list, ui, area);
    draw_captions(session, area);
}

}  // namespace gnomon::viewer
