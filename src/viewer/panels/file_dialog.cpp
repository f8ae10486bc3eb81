#include <GLFW/glfw3.h>

#include <algorithm>

#include "viewer/panels/panels.h"

namespace gnomon::viewer {
namespace {

namespace fs = std::filesystem;
using Purpose = FileDialog::Purpose;

bool can_be_opened(const Path& file) {
    const std::string extension = lower_case_extension(file);
    return extension == ".toml" || extension == ".obj" || extension == ".gltf" || extension == ".glb" ||
           extension == ".glsl";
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
        } else if (can_be_opened(name)) {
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

void confirm(FileDialog& dialog, Session& session) {
    try {
        Path file = dialog.folder / path_from_utf8(dialog.name);
        if (fs::is_directory(file)) {
            dialog.name.clear();
            return enter_folder(dialog, file);
        }
        if (dialog.purpose == Purpose::open) {
            session.open_file(file);
        } else {
            session.document.save_as(file.has_extension() ? file : file += ".toml", session.camera);
        }
        dialog.purpose = Purpose::none;
    } catch (const std::exception& error) {
        dialog.problem = error.what();
    }
}

}  // namespace

void show_file_dialog(UiState& ui, Purpose purpose) {
    FileDialog& dialog = ui.dialog;
    const Path& scene = ui.session.document.opened().file;
    enter_folder(dialog, dialog.folder.empty() ? fs::current_path() : dialog.folder);
    dialog.name = purpose == Purpose::save ? to_utf8(scene.stem()) + "-edited.toml" : "";
    dialog.purpose = purpose;
}

void draw_file_dialog(UiState& ui, const Input& input) {
    FileDialog& dialog = ui.dialog;
    if (dialog.purpose == Purpose::none) return;
    const bool saving = dialog.purpose == Purpose::save;
    const char* title = saving ? "Save as a new scene file" : "Open a scene, a model or a technique";
    if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    const vec2 screen = from_im(ImGui::GetIO().DisplaySize);
    ImGui::SetNextWindowPos(im(0.5F * screen), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(em(34), screen.x), 0});
    if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) return;

    paragraph(to_utf8(dialog.folder), color::faint);
    bool confirmed = draw_entries(dialog, {-FLT_MIN, std::clamp(screen.y - em(12), em(3), em(16))});
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    confirmed |= text_field("##name", "a name or a whole path", dialog.name,
                            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    if (!dialog.problem.empty()) paragraph(dialog.problem, color::bad);
    confirmed |= ImGui::Button(saving ? "Save" : "Open", {em(6), 0});
    ImGui::SameLine();
    const bool escaped = input.pressed && input.pressed->code == GLFW_KEY_ESCAPE;
    if (ImGui::Button("Cancel", {em(6), 0}) || escaped) dialog.purpose = Purpose::none;
    if (confirmed) confirm(dialog, ui.session);
    if (dialog.purpose == Purpose::none) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace gnomon::viewer
