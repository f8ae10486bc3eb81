#include <GLFW/glfw3.h>

#include <algorithm>

#include "settings/technique_file.h"
#include "viewer/panels/panels.h"

namespace gnomon::viewer {
namespace {

namespace fs = std::filesystem;
using Purpose = FileDialog::Purpose;

bool is_offered(const Path& file, Purpose purpose) {
    if (purpose == Purpose::add) return is_model_file(file);
    return is_scene_file(file) || is_model_file(file) || names_technique_file(to_utf8(file));
}

void enter_folder(FileDialog& dialog, const Path& folder) {
    std::error_code problem;
    std::error_code ignored;
    dialog.folder = fs::absolute(folder).lexically_normal();
    dialog.entries = {Path("..") / ""};
    for (fs::directory_iterator entry(dialog.folder, problem), end; entry != end; entry.increment(problem)) {
        const Path name = entry->path().filename();
        if (to_utf8(name).starts_with('.')) continue;
        if (entry->is_directory(ignored)) {
            dialog.entries.push_back(name / "");
        } else if (is_offered(name, dialog.purpose)) {
            dialog.entries.push_back(name);
        }
    }
    std::ranges::sort(dialog.entries, {}, [](const Path& name) { return std::pair(name.has_filename(), name); });
    dialog.problem = problem ? problem.message() : "";
}

/// Returns whether a file was double-clicked.
bool draw_entries(FileDialog& dialog, vec2 size) {
    std::optional<Path> clicked;
    if (ImGui::BeginListBox("##entries", im(size))) {
        for (const Path& entry : dialog.entries) {
            const std::string name = to_utf8(entry);
            ImGui::PushStyleColor(ImGuiCol_Text, entry.has_filename() ? color::text : color::sky);
            if (ImGui::Selectable(name.c_str(), name == dialog.name, ImGuiSelectableFlags_AllowDoubleClick))
                clicked = entry;
            ImGui::PopStyleColor();
        }
        ImGui::EndListBox();
    }
    if (!clicked) return false;
    const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    if (clicked->has_filename()) {
        dialog.name = to_utf8(*clicked);
    } else if (!twice) {
        enter_folder(dialog, dialog.folder / *clicked);
    }
    return twice && clicked->has_filename();
}

void confirm(FileDialog& dialog, UiState& ui) {
    try {
        Path file = dialog.folder / path_from_utf8(dialog.name);
        if (fs::is_directory(file)) {
            dialog.name.clear();
            return enter_folder(dialog, file);
        }
        if (dialog.purpose == Purpose::open) ui.files.open(file);
        if (dialog.purpose == Purpose::add) ui.session.editor.add_models({file}, {});
        if (dialog.purpose == Purpose::save) ui.files.save_to(file.has_extension() ? file : file += ".toml");
        dialog.purpose = Purpose::none;
    } catch (const std::exception& error) {
        dialog.problem = error.what();
    }
}

}  // namespace

void show_file_dialog(UiState& ui, Purpose purpose) {
    FileDialog& dialog = ui.dialog;
    const Path& scene = ui.session.document.opened().file;
    dialog.purpose = purpose;
    enter_folder(dialog, dialog.folder.empty() ? fs::current_path() : dialog.folder);
    dialog.name =
        purpose == Purpose::save ? to_utf8(scene.stem()) + (is_model_file(scene) ? ".toml" : "-edited.toml") : "";
}

void draw_file_dialog(UiState& ui, const Input& input) {
    FileDialog& dialog = ui.dialog;
    if (dialog.purpose == Purpose::none) return;
    constexpr std::array titles{"", "Open a scene, a model or a technique", "Add a model", "Save as a new scene file"};
    constexpr std::array verbs{"", "Open", "Add", "Save"};
    const auto purpose = static_cast<size_t>(dialog.purpose);
    if (!begin_dialog(titles.at(purpose), 34)) return;

    const vec2 screen = from_im(ImGui::GetIO().DisplaySize);
    paragraph(to_utf8(dialog.folder), color::faint);
    bool confirmed = draw_entries(dialog, {-FLT_MIN, std::clamp(screen.y - em(12), em(3), em(16))});
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    confirmed |= text_field("##name", "a name or a whole path", dialog.name,
                            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    if (!dialog.problem.empty()) paragraph(dialog.problem, color::bad);
    confirmed |= ImGui::Button(verbs.at(purpose), {em(6), 0});
    ImGui::SameLine();
    const bool escaped = input.pressed && input.pressed->code == GLFW_KEY_ESCAPE;
    if (ImGui::Button("Cancel", {em(6), 0}) || escaped) {
        dialog.purpose = Purpose::none;
        ui.files.cancel();
    }
    if (confirmed) confirm(dialog, ui);
    end_dialog(dialog.purpose == Purpose::none);
}

}  // namespace gnomon::viewer
