#include "viewer/panels/panels.h"

#include "settings/scene_file.h"
#include "viewer/panels/actions.h"
#include "workflow/capture.h"

namespace gnomon::viewer {
namespace {

/// Takes back an edit that leaves the settings invalid together.
void check_edit(Session& session, const Draft& before, const Camera& camera_before) {
    if (session.description() == before.description && session.camera == camera_before) return;
    try {
        check_description(session.description(), "Not changed");
        check_description(seen_from(session.description(), session.camera), "Not changed");
        session.messages.clear("edit");
    } catch (const Error& error) {
        session.document.set_draft(before);
        session.camera = camera_before;
        session.messages.error("edit", error.what());
    }
}

}  // namespace

Rect draw_controls(UiState& ui, const Input& input) {
    Session& session = ui.session;
    run_shortcuts(ui, input);
    const Draft before = session.document.draft();
    const Camera camera_before = session.camera;
    Rect picture{vec2(0), from_im(ImGui::GetIO().DisplaySize)};
    if (!session.tools.panel) session.tools.held_slider.reset();
    if (session.tools.panel) {
        constexpr float panel_ems = 23;             // A label, a slider and a reset button.
        constexpr float max_panel_fraction = 0.7F;  // Some of the picture shows in the narrowest window.
        const float panel_width = std::min(em(panel_ems), std::round(max_panel_fraction * picture.size.x));
        const float bar_height = ImGui::GetFrameHeight() + em(0.7F);
        draw_side_panel(ui, {vec2(0), {panel_width, picture.size.y}});
        picture = {{panel_width, 0}, picture.size - vec2(panel_width, bar_height)};
        draw_status_bar(session, {picture.at({0, 1}), {picture.size.x, bar_height}});
    }
    picture.size = glm::max(picture.size, 1.0F);
    session.editor.picture_size = picture.size;
    session.editor.gizmo_size = em(6);
    draw_scene_window(ui, picture);
    check_edit(session, before, camera_before);

    navigate(ui, picture, input);
    draw_hints(session, picture);
    draw_tour(session, picture);
    draw_question_dialog(ui, input);
    draw_file_dialog(ui, input);
    draw_output_dialog(ui, input);
    if (!ImGui::IsAnyItemActive()) session.document.end_step();  // So a whole drag is one step.
    return picture;
}

void draw_viewport_and_tools(UiState& ui, const Rect& area) {
    draw_viewport(ui, area);
    draw_slider_effect(ui.session, area);
    draw_inspector(ui, area);
    draw_shadow_maps(ui.session, area);
    draw_pass_times(ui.session, area);
    draw_key_list(ui, area);
    draw_toasts(ui.session.messages, area);
}

}  // namespace gnomon::viewer
