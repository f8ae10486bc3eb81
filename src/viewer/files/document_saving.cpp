#include "settings/scene_file.h"
#include "settings/scene_text.h"
#include "viewer/editing/save_edits.h"
#include "viewer/files/document.h"
#include "workflow/bundled_scenes.h"
#include "workflow/outputs.h"

namespace gnomon::viewer {
namespace {

void put_view_first(Draft& draft, Camera view) {
    std::vector<Camera>& cameras = draft.description.cameras;
    std::vector<ElementId>& ids = draft.ids.cameras;
    const auto index = std::ranges::find(cameras, view) - cameras.begin();
    if (index == std::ssize(cameras)) {
        view.name = UnusedNames(cameras).take("view");
        cameras.push_back(view);
        ids.push_back(new_element_id());
    }
    std::rotate(cameras.begin(), cameras.begin() + index, cameras.begin() + index + 1);
    std::rotate(ids.begin(), ids.begin() + index, ids.begin() + index + 1);
}

}  // namespace

bool Document::is_bundled() const {
    return std::ranges::any_of(bundled_scenes(), [&](const Path& scene) { return is_same_file(scene, opened_.file); });
}

bool Document::can_save_in_place() const {
    // Without its grounds, the list of models no longer lines up with the file's.
    const auto drops_grounds = [](const std::string& assignment) { return assignment.starts_with("ground"); };
    return is_scene_file(opened_.file) && !is_bundled() && !is_side_file_text(opened_text_) &&
           std::ranges::none_of(opened_.overrides, drops_grounds);
}

bool Document::has_changed_on_disk() const {
    try {
        return read_file(opened_.file) != opened_text_;
    } catch (const Error&) {
        return true;
    }
}

void Document::save() {
    const Draft base{opened_.description, opened_ids_};
    const Draft saved{with_view_state(description(), base.description), ids_};
    std::string text = text_with_edits(opened_text_, edited_, base, saved);
    if (text != opened_text_ || has_changed_on_disk()) replace_file(opened_.file, text);
    edited_.overrides = overrides_that_stay(edited_.overrides, base, saved);
    mark_saved(saved, std::move(text));
}

void Document::save_as(const Path& file, const Camera& view) {
    if (!is_scene_file(file)) fail("{}: a scene file's name ends in .toml", to_utf8(file));
    if (std::filesystem::exists(file)) fail("{}: already exists; choose a new name", to_utf8(file));
    Draft saved = draft();
    put_view_first(saved, view);
    for (ModelPlacement& model : saved.description.models) {  // The file lists all that the window shows.
        model.lights = model.lights && edited_.scene->lights.empty();
        model.cameras = model.cameras && edited_.scene->cameras.empty();
    }
    std::string text = scene_file_text(saved.description, std::filesystem::absolute(file).parent_path());
    read_scene_text(text, file);  // Throws for a value that a file may not hold.
    write_file(file, text);

    end_step();
    set_draft(saved);
    end_step();
    edited_.file = file;
    edited_.overrides.clear();
    mark_saved(saved, std::move(text));
}

void Document::mark_saved(const Draft& saved, std::string text) {
    ++saves_;
    opened_ = edited_;
    opened_.description = saved.description;
    opened_ids_ = saved.ids;
    opened_text_ = std::move(text);
    watch_ = FileWatch();  // This change to the file is no reason to reload.
    watch_files_in_use();
    messages_.note("save", "Saved " + to_utf8(opened_.file));
}

}  // namespace gnomon::viewer
