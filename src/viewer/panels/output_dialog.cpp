// Sets up an export, a comparison or a sweep.
#include <GLFW/glfw3.h>

#include "viewer/panels/panels.h"
#include "viewer/recoverable.h"

namespace gnomon::viewer {
namespace {

struct OutputWords {
    const char* name;
    const char* title;
    const char* summary;
};

OutputWords words_for(OutputDialog::Kind kind) {
    constexpr std::array<OutputWords, 3> words{{
        {"export", "Export for an engine",
         "Writes the scene with its bake as scene.glb, with its lightmaps and a preview page. Grounds are left out."},
        {"comparison", "Compare techniques",
         "Scores and times each technique in this view, against ray-traced truth, and writes a report page."},
        {"sweep", "Sweep a setting",
         "Draws and scores this view for each value, and writes a contact sheet, a plot and a table."},
    }};
    return words.at(static_cast<size_t>(kind) - 1);
}

void comparison_options(OutputDialog& dialog, const TechniqueList& techniques) {
    constexpr int per_row = 3;
    int count = 0;
    for (const TechniqueRef& technique : techniques.all()) {
        if (technique->storage == MapStorage::none) continue;
        if (count % per_row != 0) ImGui::SameLine(em(11.0F * static_cast<float>(count % per_row)));
        ImGui::PushID(count++);
        const std::string key = technique_key(*technique);
        bool is_chosen = !dialog.left_out.contains(key);
        if (ImGui::Checkbox(menu_name(*technique).c_str(), &is_chosen) && dialog.left_out.erase(key) == 0)
            dialog.left_out.insert(key);
        tooltip(technique->summary);
        ImGui::PopID();
    }
    ImGui::Separator();
    ImGui::Checkbox("On both layouts", &dialog.both_layouts);
    ImGui::SameLine(em(11));
    ImGui::Checkbox("Tune each first", &dialog.tunes);
}

void sweep_options(OutputDialog& dialog) {
    const char* help = "KEY=A,B,C or KEY=FROM:TO:COUNT. A control's tooltip in the panel gives its key.";
    row_label("Vary");
    text_field("##first", "KEY=A,B,C or KEY=FROM:TO:COUNT", dialog.variations[0]);
    tooltip(help);
    row_label("and");
    text_field("##second", "a second key, for a grid", dialog.variations[1]);
    tooltip(help);
}

CompareOptions compare_options_of(const OutputDialog& dialog, Session& session) {
    std::vector<std::string> keys;
    for (const TechniqueRef& technique : session.techniques.all()) {
        const std::string key = technique_key(*technique);
        if (technique->storage != MapStorage::none && !dialog.left_out.contains(key)) keys.push_back(key);
    }
    if (keys.empty()) fail("choose at least one technique");
    CompareOptions options{.techniques = techniques_to_compare(keys, session.description().shadow),
                           .tune = dialog.tunes};
    if (dialog.both_layouts) options.layouts = {"pages", "cascades"};
    return options;
}

OutputJob::Task task_of(const OutputDialog& dialog, UiState& ui) {
    if (dialog.folder.empty()) fail("choose a folder");
    const OutputPlaces places = ui.session.output_places(std::filesystem::absolute(path_from_utf8(dialog.folder)));
    if (dialog.kind == OutputDialog::Kind::engine_export) return export_task(places);
    if (dialog.kind == OutputDialog::Kind::comparison)
        return compare_task(places, compare_options_of(dialog, ui.session), ui.background_context());
    std::vector<Variation> variations{parse_variation(dialog.variations[0])};
    if (!dialog.variations[1].empty()) variations.push_back(parse_variation(dialog.variations[1]));
    return sweep_task(places, variations, ui.background_context());
}

}  // namespace

void show_output_dialog(UiState& ui, OutputDialog::Kind kind) {
    const Session& session = ui.session;
    ui.output.kind = kind;
    ui.output.problem.clear();
    ui.output.folder = to_utf8(unused_capture_name(session.captures.folder, session.document.opened().file,
                                                   fmt::format("-{}", words_for(kind).name)));
}

void draw_output_dialog(UiState& ui, const Input& input) {
    using Kind = OutputDialog::Kind;
    OutputDialog& dialog = ui.output;
    if (dialog.kind == Kind::none) return;
    const OutputWords words = words_for(dialog.kind);
    if (!begin_dialog(words.title, 34)) return;
    const int key = input.pressed && !ImGui::IsWindowAppearing() ? input.pressed->code : 0;
    paragraph(words.summary, color::faint);
    if (dialog.kind == Kind::comparison) comparison_options(dialog, ui.session.techniques);
    if (dialog.kind == Kind::sweep) sweep_options(dialog);
    row_label("Folder");
    text_field("##folder", "", dialog.folder);
    if (dialog.kind != Kind::engine_export) {
        const ivec2 size = ui.session.description().capture.size;
        paragraph(fmt::format("Pictures have {}x{} pixels, as under Capture settings.", size.x, size.y), color::faint);
    }
    if (!dialog.problem.empty()) paragraph(dialog.problem, color::bad);
    if (ImGui::Button("Start", {em(6), 0}) || key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER) {
        const auto error = recoverable_error_in([&] { ui.session.output.request(words.name, task_of(dialog, ui)); });
        dialog.problem = error.value_or("");
        if (!error) dialog.kind = Kind::none;
    }
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {em(6), 0}) || key == GLFW_KEY_ESCAPE) dialog.kind = Kind::none;
    end_dialog(dialog.kind == Kind::none);
}

}  // namespace gnomon::viewer
