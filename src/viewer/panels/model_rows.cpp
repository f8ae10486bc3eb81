// The rows of the Scene window that need the selected model's file: its animations and its parts.
#include "scene/model/model_instance.h"
#include "scene/model/parts.h"
#include "viewer/editing/part_edits.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/setting_rows.h"

namespace gnomon::viewer {
namespace {

/// `none` is the label of the empty name.
void name_list(std::string_view label, std::string& chosen, const char* none,
               const std::function<std::vector<std::string>()>& names) {
    row_label(label);
    if (!ImGui::BeginCombo(fmt::format("##{}", label).c_str(), chosen.empty() ? none : chosen.c_str(),
                           ImGuiComboFlags_HeightLarge))
        return;
    if (ImGui::Selectable(none, chosen.empty())) chosen.clear();
    for (const std::string& name : names()) {
        // A label would end at "##", which a file's name may hold.
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::PushID(name.c_str());
        if (ImGui::Selectable("", name == chosen)) chosen = name;
        ImGui::PopID();
        ImGui::GetWindowDrawList()->AddText(corner, color::text, name.c_str());
    }
    ImGui::EndCombo();
}

void animation_row(const Model& file, std::string& chosen) {
    if (file.animations.empty()) return;
    name_list("Animation", chosen, "the file's default", [&] {
        std::vector<std::string> names{"none"};
        for (const Animation& animation : file.animations) names.push_back(animation.name);
        return names;
    });
    tooltip("Which of the file's animations plays. `none` is the rest pose.");
}

void part_rows(const Model& file, std::vector<Part>& parts, std::string& name) {
    name_list("Part", name, "the whole model", [&] {
        const std::set<std::string> names = part_names(file);
        return std::vector(names.begin(), names.end());
    });
    tooltip("A node, mesh or material to hide or change. A second click on the model selects one too.");
    if (name.empty()) return;
    const PartValues before = values_of_part(file, parts, name);
    PartValues edited = before;
    PartValues in_file = values_of_part(file, {}, name);
    SettingRows("part", edited, in_file).draw_all_but();
    set_part_values(file, parts, name, before, edited);
}

}  // namespace

void draw_model_rows(UiState& ui) {
    Document& document = ui.session.document;
    Editor& editor = ui.session.editor;
    ModelPlacement* placement = document.find(model_list, editor.selection());
    const std::optional<size_t> index = index_of(document.loaded_model_ids(), editor.selection());
    if (placement == nullptr || !index || placement->ground) return;
    const Model& file = *original_of(document.edited().scene->model_instances[*index]->model);
    animation_row(file, placement->animation);
    part_rows(file, placement->parts, editor.part);
}

}  // namespace gnomon::viewer
