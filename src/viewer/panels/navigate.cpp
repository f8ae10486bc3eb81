// Mouse and held-key input in the viewport.
#include <GLFW/glfw3.h>

#include <algorithm>

#include "viewer/camera_control.h"
#include "viewer/panels/panels.h"

namespace gnomon::viewer {
namespace {

// Rotation for a drag over the viewport's whole height.
constexpr double degrees_per_height = 140;
constexpr double sun_elevation_per_height = 60;    // Slower, since a low sun moves shadows fast.
constexpr double fields_of_view_per_height = 1.5;  // Looking round slows down with a narrow lens.

constexpr float drag_threshold = 3;       // Window units. A shorter movement is a click.
constexpr float divider_grab_ems = 0.7F;  // To each side of the divider.
constexpr float divider_margin = 0.02F;   // Of the width: keeps the divider where it can be grabbed.
constexpr float min_magnification = 2;
constexpr float max_magnification = 24;  // Ten pixels then fill the magnifier.

constexpr double fly_speed_per_wheel_step = 1.25;
constexpr double fly_boost = 4;                 // With Shift.
constexpr double first_fly_seconds = 1.0 / 60;  // The real frame time includes the idle wait before the key press.
constexpr float max_fly_seconds = 0.25F;        // A stalled frame must not throw the camera out of the scene.

void drag(UiState& ui, const Rect& area) {
    Session& session = ui.session;
    const ImGuiIO& io = ImGui::GetIO();
    const dvec2 moved = from_im(io.MouseDelta) / area.size.y;
    if (ui.dragging_divider) {
        session.tools.divider =
            std::clamp((io.MousePos.x - area.corner.x) / area.size.x, divider_margin, 1 - divider_margin);
    } else if (moved == dvec2(0)) {
        return;
    } else if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
        look(session.detach_camera(),
             moved * std::min(session.camera.fov * fields_of_view_per_height, degrees_per_height));
    } else if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || io.KeyShift) {
        pan(session.detach_camera(), moved * session.editor.overscan(area.size));
    } else if (io.KeyCtrl) {
        if (const std::optional<dvec3> direction = session.editor.sun_direction()) {
            session.editor.aim_sun(
                light_direction(sun_angles(*direction) + moved * dvec2(degrees_per_height, -sun_elevation_per_height)));
        }
    } else if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, drag_threshold)) {
        orbit(session.detach_camera(), moved * degrees_per_height);
    }
}

void turn_wheel(UiState& ui, float steps) {
    if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
        ui.session.fly_speed *= std::pow(fly_speed_per_wheel_step, steps);
    } else if (ui.session.tools.magnifier) {
        ui.magnification = std::clamp(std::round(ui.magnification + steps), min_magnification, max_magnification);
    } else {
        zoom(ui.session.detach_camera(), steps);
    }
}

/// A drag that starts on a handle belongs to the gizmo until the button is released, even if it is cancelled.
void use_gizmo(UiState& ui, dvec2 place) {
    Editor& editor = ui.session.editor;
    if (ImGui::IsItemActivated())
        ui.dragging_gizmo =
            !ui.dragging_divider && ImGui::IsMouseDown(ImGuiMouseButton_Left) && editor.begin_drag(place);
    if (!ui.dragging_gizmo) return;
    if (ImGui::IsItemActive()) return editor.drag_to(place, editor.snaps != ImGui::GetIO().KeyCtrl);
    editor.end_drag();
    ui.dragging_gizmo = false;
}

void use_mouse(UiState& ui, const Rect& area) {
    const ImGuiIO& io = ImGui::GetIO();
    const Tools& tools = ui.session.tools;
    const bool released = ImGui::InvisibleButton(
        "picture", im(area.size),
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    ui.mouse_is_on_picture = ImGui::IsItemHovered();

    const bool on_divider =
        tools.split && std::abs(io.MousePos.x - area.at(vec2(tools.divider)).x) < em(divider_grab_ems);
    if (ImGui::IsItemActivated()) ui.dragging_divider = on_divider;
    if (ImGui::IsItemActive() ? ui.dragging_divider : on_divider && ui.mouse_is_on_picture) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    }
    const dvec2 place = from_im(io.MousePos) - area.corner;
    const bool was_on_gizmo = ui.dragging_gizmo;
    use_gizmo(ui, place);
    if (was_on_gizmo || ui.dragging_gizmo) return;
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated()) drag(ui, area);
    if (ui.mouse_is_on_picture && io.MouseWheel != 0) turn_wheel(ui, io.MouseWheel);

    const bool clicked = released && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                         io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] < drag_threshold * drag_threshold;
    if (clicked && tools.inspector) {
        const vec2 share = (from_im(io.MousePos) + 0.5F - area.corner) / area.size;
        ui.session.viewport.inspect_at({2 * share.x - 1, 1 - 2 * share.y}, share.x > tools.divider);
        ui.plot_zoom = 1;
    } else if (clicked && !ui.dragging_divider) {
        Editor& editor = ui.session.editor;
        ui.session.attempt([&] { editor.click(place, tools.scene); });
    }
}

void use_held_keys(UiState& ui, const Input& input) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool listening = !io.WantTextInput && !io.KeyCtrl && !ui.has_dialog() && !ui.dragging_gizmo;
    const auto held = [&](int key) { return listening && input.held_alone[key] ? 1 : 0; };
    ui.session.tools.holding_truth = held(GLFW_KEY_T) != 0;
    ui.session.tools.holding_no_mask = held(GLFW_KEY_M) != 0;

    const dvec3 direction(held(GLFW_KEY_D) - held(GLFW_KEY_A), held(GLFW_KEY_E) - held(GLFW_KEY_Q),
                          held(GLFW_KEY_W) - held(GLFW_KEY_S));
    const double seconds = ui.flying ? std::min(io.DeltaTime, max_fly_seconds) : first_fly_seconds;
    ui.flying = direction != dvec3(0);
    if (ui.flying)
        fly(ui.session.detach_camera(), direction * (ui.session.fly_speed * seconds * (io.KeyShift ? fly_boost : 1)));
}

}  // namespace

void navigate(UiState& ui, const Rect& area, const Input& input) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
    begin_docked("viewport", area,
                 ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    use_mouse(ui, area);
    ImGui::End();
    use_held_keys(ui, input);
    ui.dragging = ui.flying || (ImGui::IsAnyItemActive() && ImGui::IsAnyMouseDown()) || input.scroll != 0;
}

}  // namespace gnomon::viewer
