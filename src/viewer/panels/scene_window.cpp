// The list of what the scene holds, and the settings of what is selected.
#include "viewer/panels/actions.h"
#include "viewer/panels/setting_rows.h"
#include "viewer/settings/unused_keys.h"

namespace gnomon::viewer {
namespace {

void snap_step_row(Editor& editor) {
    const auto row = [](double& step, Range range, const char* unit) {
        row_label("Snap to");
        if (slider(step, range, true, fmt::format("{:g}{}", step, unit)))
            step = std::clamp(step, range.min / 100, range.max * 2);
        tooltip("The step in which the gizmo snaps.", "Right-click to type a number.");
    };
    if (editor.mode == GizmoMode::move) row(editor.snap_steps.metres, {0.01, 10}, " m");
    if (editor.mode == GizmoMode::turn) row(editor.snap_steps.degrees, {1, 90}, "°");
    if (editor.mode == GizmoMode::scale) row(editor.snap_steps.factor, {0.01, 1}, "×");
}

void editing_buttons(UiState& ui) {
    const float width = shared_width(5);
    if (button("Add", "Add a model, a light, a ground or a camera.", width)) ImGui::OpenPopup("add");
    if (ImGui::BeginPopup("add")) {
        draw_add_items(ui);
        ImGui::EndPopup();
    }
    for (const char* label : {"Move", "Turn", "Scale", "Snap"}) {
        ImGui::SameLine();
        draw_action_button(ui, label, width);
    }
    if (ui.session.editor.snaps) snap_step_row(ui.session.editor);
}

struct ListEntry {
    ElementId id;
    std::string name;
    const char* kind;
};

/// Counts through the models, the lights and the cameras.
ListEntry list_entry(const Document& document, size_t index) {
    const SceneDescription& scene = document.edited().description;
    if (index < scene.models.size()) {
        const ModelPlacement& model = scene.models[index];
        return {document.ids().models[index], model.name.empty() ? to_utf8(model.file.stem()) : model.name,
                model.ground ? "ground" : "model"};
    }
    index -= scene.models.size();
    if (index < scene.lights.size()) {
        constexpr std::array kinds{"sun", "point light", "spot light"};
        const Light& light = scene.lights[index];
        return {document.ids().lights[index], light.name, kinds.at(static_cast<size_t>(light.type))};
    }
    index -= scene.lights.size();
    return {document.ids().cameras[index], scene.cameras[index].name, "camera"};
}

void list_row(Session& session, const ListEntry& entry) {
    const vec2 corner = from_im(ImGui::GetCursorScreenPos());
    const float kind_x = corner.x + ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(entry.kind).x;
    ImGui::PushStyleColor(ImGuiCol_Header, color::dim_accent);
    if (ImGui::Selectable(fmt::format("##{}", entry.id).c_str(), entry.id == session.editor.selection())) {
        session.editor.select(entry.id);
        if (const Camera* camera = session.document.find(camera_list, entry.id)) session.use_camera(*camera);
    }
    ImGui::PopStyleColor();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(im(corner), {kind_x - em(0.5F), corner.y + em(2)}, true);
    list.AddText(im(corner), color::text, entry.name.c_str());
    list.PopClipRect();
    list.AddText({kind_x, corner.y}, entry.id == session.editor.selection() ? color::text : color::faint, entry.kind);
}

void element_list(UiState& ui, bool scrolls_to_selection) {
    constexpr float most_rows = 7.5F;  // The half row shows that there are more.
    const ElementIds& ids = ui.session.document.ids();
    std::vector<ElementId> all = ids.models;
    all.insert(all.end(), ids.lights.begin(), ids.lights.end());
    all.insert(all.end(), ids.cameras.begin(), ids.cameras.end());
    const float row_height = ImGui::GetTextLineHeightWithSpacing();
    const float height = std::min(static_cast<float>(all.size()), most_rows) * row_height;
    ImGui::PushStyleColor(ImGuiCol_FrameBg, color::inset);
    const bool is_shown = ImGui::BeginListBox("##elements", {-FLT_MIN, height + ImGui::GetStyle().FramePadding.y});
    ImGui::PopStyleColor();
    if (!is_shown) return;
    if (const auto index = index_of(all, ui.session.editor.selection()); index && scrolls_to_selection) {
        const float top = static_cast<float>(*index) * row_height;
        ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), top + row_height - height, top));
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(all.size()), row_height);
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row)
            list_row(ui.session, list_entry(ui.session.document, row));
    }
    ImGui::EndListBox();
}

void name_row(UiState& ui, std::string name) {
    row_label("Name");
    if (text_field("##name", "none", name, ImGuiInputTextFlags_AutoSelectAll)) ui.typed_name = name;
    if (ImGui::IsItemDeactivatedAfterEdit())
        ui.session.attempt([&] { ui.session.editor.rename_selection(ui.typed_name); });
    tooltip("What --set, --camera and --light call it.");
}

/// The keys that do nothing for this element are left out.
template <typename Element>
void element_rows(UiState& ui, const List<Element>& list, Keys main_keys) {
    Document& document = ui.session.document;
    const std::optional<size_t> index = index_of(document.ids().*list.ids, ui.session.editor.selection());
    if (!index) return;
    Element& element = (document.description().*list.elements)[*index];
    Element original = document.original(list, *index);
    name_row(ui, element.name);
    const SettingRows rows(list.kind, element, original, index, element.name);
    const auto is_used = [&](std::string_view key) { return why_unused(element, key).empty(); };
    rows.draw_if([&](std::string_view key) { return is_among(key, main_keys) && is_used(key); });
    draw_model_rows(ui);
    if (!ImGui::CollapsingHeader("More")) return;
    rows.draw_if([&](std::string_view key) {
        return !is_among(key, main_keys) &&
               !is_among(key, {"name", "lights", "cameras", "ground", "animation", "part"}) && is_used(key);
    });
}

void selection_section(UiState& ui) {
    Session& session = ui.session;
    if (session.editor.selection() == no_element)
        return paragraph("Click a model or a light, here or in the picture.", color::faint);
    const bool is_camera = session.document.find(camera_list, session.editor.selection()) != nullptr;
    const float width = shared_width(is_camera ? 3 : 2);
    draw_action_button(ui, "Duplicate", width);
    ImGui::SameLine();
    draw_action_button(ui, "Delete", width);
    if (is_camera) {
        ImGui::SameLine();
        if (button("Set to view", "Move this camera to where you are looking from.", width))
            session.attempt([&] { session.use_camera(session.editor.set_selected_camera_to_view()); });
    }
    const ModelPlacement* model = session.document.find(model_list, session.editor.selection());
    const ModelPlacement before = model != nullptr ? *model : ModelPlacement();
    element_rows(ui, model_list, {"position", "rotation", "scale"});
    const bool is_typed = !ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::IsMouseReleased(ImGuiMouseButton_Left);
    if (model != nullptr && is_typed) session.follow_scale(before, *model);
    element_rows(ui, light_list, {"type", "position", "direction", "color", "intensity", "range", "angle"});
    element_rows(ui, camera_list, {"fov"});
}

}  // namespace

/// A new selection opens it, and closing it ends the selection.
void draw_scene_window(UiState& ui, const Rect& area) {
    constexpr float width_in_ems = 22;
    Editor& editor = ui.session.editor;
    bool& is_open = ui.session.tools.scene;
    if (editor.selection() != std::exchange(ui.listed_selection, editor.selection())) {
        is_open = is_open || editor.selection() != no_element;
        ui.frames_to_scroll = 2;  // A list that has grown can scroll to its end only in the next frame.
    }
    if (!is_open) editor.select(ui.listed_selection = no_element);
    if (!begin_tool_window("Scene", is_open, area, {1, 0}, em(width_in_ems))) return;
    editing_buttons(ui);
    element_list(ui, ui.frames_to_scroll > 0);
    ui.frames_to_scroll = std::max(ui.frames_to_scroll - 1, 0);
    selection_section(ui);
    ImGui::End();
}

}  // namespace gnomon::viewer
