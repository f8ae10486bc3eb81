#include "viewer/panels/panels.h"

#include "viewer/panels/actions.h"

namespace gnomon::viewer {

Rect draw_controls(UiState& ui, const Input& input) {
    run_shortcuts(ui, input);
    Rect picture{vec2(0), from_im(ImGui::GetIO().DisplaySize)};
    if (ui.session.tools.panel) {
        constexpr float panel_ems = 23;             // A label, a slider and a reset button.
        constexpr float max_panel_fraction = 0.7F;  // Some of the picture shows in the narrowest window.
        const float panel_width = std::min(em(panel_ems), std::round(max_panel_fraction * picture.size.x));
        const float bar_height = ImGui::GetFrameHeight() + em(0.7F);
        draw_side_panel(ui, {vec2(0), {panel_width, picture.size.y}});
        picture = {{panel_width, 0}, picture.size - vec2(panel_width, bar_height)};
        draw_status_bar(ui.session, {picture.at({0, 1}), {picture.size.x, bar_height}});
    }
    picture.size = glm::max(picture.size, 1.0F);
    navigate(ui, picture, input);
    draw_file_dialog(ui, input);
    return picture;
}

void draw_viewport_and_tools(UiState& ui, const Rect& area) {
    draw_viewport(ui, area);
    draw_inspector(ui, area);
    draw_shadow_maps(ui.session, area);
    draw_pass_times(ui.session, area);
    draw_key_list(ui, area);
    draw_toasts(ui.session.messages, area);
}

}  // namespace gnomon::viewer
