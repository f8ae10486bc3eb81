// What the mouse and the held keys do in the picture.
#include <GLFW/glfw3.h>

#include <algorithm>

#include "viewer/camera_control.h"
#include "viewer/panels/panels.h"

namespace gnomon::viewer {
namespace {

constexpr double degrees_per_height = 140;  // For a drag over the whole picture.

void drag(UiState& ui, const Rect& area) {
    Session& session = ui.session;
    const ImGuiIO& io = ImGui::GetIO();
    const dvec2 moved = from_im(io.MouseDelta) / area.size.y;
    if (ui.dragging_divider) {
        session.tools.divider = std::clamp((io.MousePos.x - area.corner.x) / area.size.x, 0.02F, 0.98F);
    } else if (moved == dvec2(0)) {
        return;
    } else if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
        look(session.detach_camera(), moved * std::min(session.camera.fov * 1.5, degrees_per_height));
    } else if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || io.KeyShift) {
        pan(session.detach_camera(), moved);
    } else if (io.KeyCtrl) {
        if (Light* sun = session.detach_sun()) {
            sun->direction = light_direction(sun_angles(sun->direction) + moved * dvec2(degrees_per_height, -60));
        }
    } else if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3)) {
        orbit(session.detach_camera(), moved * degrees_per_height);
    }
}

void turn_wheel(UiState& ui, float steps) {
    if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
        ui.session.fly_speed *= std::pow(1.25, steps);
    } else if (ui.session.tools.magnifier) {
        ui.magnification = std::clamp(std::round(ui.magnification + steps), 2.0F, 24.0F);
    } else {
        zoom(ui.session.detach_camera(), steps);
    }
}

void use_mouse(UiState& ui, const Rect& area) {
    const ImGuiIO& io = ImGui::GetIO();
    const Tools& tools = ui.session.tools;
    const bool released = ImGui::InvisibleButton(
        "picture", im(area.size),
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    ui.mouse_is_on_picture = ImGui::IsItemHovered();

    const bool on_divider = tools.split && std::abs(io.MousePos.x - area.at(vec2(tools.divider)).x) < em(0.7F);
    if (ImGui::IsItemActivated()) ui.dragging_divider = on_divider;
    if (ImGui::IsItemActive() ? ui.dragging_divider : on_divider && ui.mouse_is_on_picture) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    }
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated()) drag(ui, area);
    if (ui.mouse_is_on_picture && io.MouseWheel != 0) turn_wheel(ui, io.MouseWheel);

    const bool clicked = released && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                         io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] < 9;
    if (clicked && tools.inspector) {
        const vec2 share = (from_im(io.MousePos) + 0.5F - area.corner) / area.size;
        ui.session.viewport.inspect_at({2 * share.x - 1, 1 - 2 * share.y}, share.x > tools.divider);
        ui.plot_zoom = 1;
    }
}

void use_held_keys(UiState& ui, const Input& input) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool listening = !io.WantTextInput && !io.KeyCtrl && ui.dialog.purpose == FileDialog::Purpose::none;
    const auto held = [&](int key) { return listening && input.held[key] ? 1 : 0; };
    ui.session.tools.holding_truth = held(GLFW_KEY_T) != 0;
    ui.session.tools.holding_no_mask = held(GLFW_KEY_M) != 0;

    const dvec3 direction(held(GLFW_KEY_D) - held(GLFW_KEY_A), held(GLFW_KEY_E) - held(GLFW_KEY_Q),
                          held(GLFW_KEY_W) - held(GLFW_KEY_S));
    // The frame before the first may have been a long wait for events.
    const double seconds = ui.flying ? std::min(io.DeltaTime, 0.25F) : 1.0 / 60;
    ui.flying = direction != dvec3(0);
    if (ui.flying)
        fly(ui.session.detach_camera(), direction * (ui.session.fly_speed * seconds * (io.KeyShift ? 4 : 1)));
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
