#include "viewer/panels/panels.h"

#include "viewer/panels/actions.h"

namespace gnomon::viewer {

Area draw_controls(Desk& desk, const Input& input) {
    run_shortcuts(desk, input);
    Area picture{vec2(0), from_im(ImGui::GetIO().DisplaySize)};
    if (desk.session.tools.panel) {
        const float panel_width = std::min(em(23), std::round(0.7F * picture.size.x));
        const float bar_height = ImGui::GetFrameHeight() + em(0.7F);
        draw_side_panel(desk, {vec2(0), {panel_width, picture.size.y}});
        picture = {{panel_width, 0}, picture.size - vec2(panel_width, bar_height)};
        draw_status_bar(desk.session, {picture.at({0, 1}), {picture.size.x, bar_height}});
    }
    picture.size = glm::max(picture.size, 1.0F);
    navigate(desk, picture, input);
    draw_file_dialog(desk, input);
    return picture;
}

void draw_picture_and_tools(Desk& desk, const Area& area) {
    draw_viewport(desk, area);
    draw_inspector(desk, area);
    draw_shadow_maps(desk.session, area);
    draw_pass_times(desk.session, area);
    draw_key_list(desk, area);
    draw_toasts(desk.session.messages, area);
}

}  // namespace gnomon::viewer
