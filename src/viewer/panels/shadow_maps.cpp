#include <algorithm>

#include "viewer/panels/panels.h"
#include "viewer/picture/diagnosis.h"

namespace gnomon::viewer {
namespace {

void map_tile(const char* id, unsigned texture, float side, const char* help) {
    const Rect tile = reserve_canvas(id, vec2(side));
    draw_picture(*ImGui::GetWindowDrawList(), {texture}, tile, Sampling::mipmapped);
    if (!ImGui::IsItemHovered()) return;
    ImGui::BeginTooltip();
    text(help);
    const Rect large = reserve_canvas("large", vec2(std::min(em(34), 0.8F * ImGui::GetIO().DisplaySize.y)));
    draw_picture(*ImGui::GetWindowDrawList(), {texture}, large, Sampling::mipmapped);
    ImGui::EndTooltip();
}

}  // namespace

void draw_shadow_maps(Session& session, const Rect& area) {
    if (!begin_tool_window("Depth, and its mean and spread", session.tools.maps, area, {0, 1})) return;
    const Viewport& viewport = session.viewport;
    const float side = std::clamp(std::floor((area.size.x - em(4.5F)) / 4), em(5), em(11));
    if (viewport.maps().empty()) text("No shadow map is drawn with these settings.", color::faint);
    for (size_t index = 0; index < viewport.maps().size(); ++index) {
        const MapOutline& outline = viewport.map_outlines()[index];
        if (index > 0) ImGui::SameLine();
        ImGui::PushID(static_cast<int>(index));
        ImGui::BeginGroup();
        text("To " + length_text(outline.far_depth), color::of_level(outline.level));
        map_tile("depth", viewport.maps()[index][0], side, "Depth from the sun");
        map_tile("moments", viewport.maps()[index][1], side, "The mean of that depth round each texel, and its spread");
        text(length_text(outline.texel_size) + " a texel", color::faint);
        if (outline.pages > 0)
            text(fmt::format("{} page{}", outline.pages, outline.pages == 1 ? "" : "s"), color::faint);
        ImGui::EndGroup();
        ImGui::PopID();
    }
    swatch(IM_COL32(40, 40, 40, 255), "near the sun");
    ImGui::SameLine();
    swatch(IM_COL32(220, 220, 220, 255), "far");
    ImGui::SameLine();
    swatch(IM_COL32(255, 115, 0, 255), "wide spread");
    if (viewport.frame().shadow.uses_pages()) {
        text("Pages that were not drawn:", color::faint);
        ImGui::SameLine();
        swatch(IM_COL32(242, 230, 179, 255), "all lit");
        ImGui::SameLine();
        swatch(IM_COL32(26, 31, 77, 255), "all dark");
        ImGui::SameLine();
        swatch(IM_COL32_BLACK, "not needed");
    }
    ImGui::End();
}

}  // namespace gnomon::viewer
