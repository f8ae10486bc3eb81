#include "viewer/editing/save_edits.h"

#include <set>

#include "scene/model/model_instance.h"
#include "settings/scene_file.h"
#include "settings/scene_text.h"

namespace gnomon::viewer {
namespace {

/// Like `--set light=[]`.
bool replaces_list(std::string_view assignment, std::string_view kind) {
    const size_t end = assignment.find_first_of(".=");
    const size_t begin = assignment.find_first_not_of(' ');
    return assignment[end] == '=' && assignment.substr(begin, assignment.find_first_of("= ", begin) - begin) == kind;
}

template <typename Element>
bool has_same_members(const List<Element>& list, const Draft& first, const Draft& second) {
    return first.ids.*list.ids == second.ids.*list.ids &&
           std::ranges::equal(first.description.*list.elements, second.description.*list.elements, {}, &Element::name,
                              &Element::name);
}

template <typename Element>
bool is_same_list(const List<Element>& list, const Draft& first, const Draft& second) {
    return first.ids.*list.ids == second.ids.*list.ids &&
           first.description.*list.elements == second.description.*list.elements;
}

/// Works out what the file should say.
class FileEdits {
public:
    FileEdits(const std::string& text, const OpenScene& open, const Draft& base, const Draft& edited)
        : open_(open),
          base_(base),
          edited_(edited),
          in_file_(read_scene_text(text, open.file)),
          wanted_(with_table_edits(base.description, edited.description, in_file_, OnConflict::take_edit)) {
        fill(model_list);
        if (fill(light_list)) leave_out_of_models(&ModelPlacement::lights, &Model::lights);
        if (fill(camera_list)) leave_out_of_models(&ModelPlacement::cameras, &Model::cameras);
        keep_shown_light();
    }

    std::string applied_to(const std::string& text) const {
        return edited_scene_text(text, open_.file, wanted_, origins_);
    }

private:
    /// Whether opening the edited file would still add the same elements after its first `count`.
    template <typename Element>
    bool implied_elements_stay(const List<Element>& list, size_t count) const {
        const std::vector<Element>& before = base_.description.*list.elements;
        const std::vector<Element>& after = edited_.description.*list.elements;
        return has_same_members(list, base_, edited_) && is_same_list(model_list, base_, edited_) &&
               base_.description.capture.size == edited_.description.capture.size &&
               std::ranges::equal(std::span(before).subspan(count), std::span(after).subspan(count));
    }

    /// Returns whether the file will list every element.
    template <typename Element>
    bool fill(const List<Element>& list) {
        const std::vector<Element>& in_file = in_file_.*list.elements;
        const std::vector<Element>& before = base_.description.*list.elements;
        const std::vector<Element>& after = edited_.description.*list.elements;
        std::vector<Element>& wanted = wanted_.*list.elements;
        const bool is_overridden = std::ranges::any_of(
            open_.overrides, [&](const std::string& assignment) { return replaces_list(assignment, list.kind); });
        if (is_overridden && is_same_list(list, base_, edited_)) {
            wanted = in_file;
            return false;
        }
        const size_t tables = is_overridden ? 0 : std::min(in_file.size(), before.size());
        const bool lists_all = is_overridden || !implied_elements_stay(list, tables);
        std::vector<std::optional<size_t>> origins = indices_of(edited_.ids.*list.ids, base_.ids.*list.ids);
        if (!lists_all) origins.resize(tables);
        for (size_t index = 0; index < origins.size(); ++index) {
            if (origins[index] >= tables) origins[index].reset();
            const std::optional<size_t> origin = origins[index];
            wanted.push_back(origin ? with_edits(before[*origin], after[index], in_file[*origin], OnConflict::take_edit)
                                    : after[index]);
            // One that the file leaves unnamed is called after its index, so it would change names as it moves up.
            if (origin && *origin != index) wanted.back().name = after[index].name;
        }
        origins_[list.kind] = std::move(origins);
        return lists_all;
    }

    /// The file now lists the models' own lights or cameras, so the models must not add them again.
    template <typename Attachments>
    void leave_out_of_models(bool ModelPlacement::*adds, Attachments Model::*attachments) {
        std::set<Path> files_with_none;
        for (const auto& instance : open_.scene->model_instances) {
            if (((*instance->model).*attachments).empty()) files_with_none.insert(instance->placement.file);
        }
        for (ModelPlacement& model : wanted_.models) model.*adds = model.*adds && files_with_none.contains(model.file);
    }

    /// `capture.light` may hold an index, or a name that the light was given for its place in the list.
    void keep_shown_light() {
        const std::string& name = edited_.description.capture.light;
        const bool is_unchanged =
            name == base_.description.capture.light && has_same_members(light_list, base_, edited_);
        if (wanted_.capture.light.empty() || is_unchanged || !origins_.contains(light_list.kind)) return;
        wanted_.capture.light = name;
        for (size_t index = 0; index < wanted_.lights.size(); ++index) {
            if (edited_.description.lights[index].name == name) wanted_.lights[index].name = name;
        }
    }

    const OpenScene& open_;
    const Draft& base_;
    const Draft& edited_;
    SceneDescription in_file_;
    SceneDescription wanted_;
    ElementOrigins origins_;
};

}  // namespace

std::string text_with_edits(const std::string& text, const OpenScene& open, const Draft& base, const Draft& edited) {
    return FileEdits(text, open, base, edited).applied_to(text);
}

std::vector<std::string> overrides_that_stay(std::vector<std::string> overrides, const Draft& base,
                                             const Draft& edited) {
    std::erase_if(overrides, [&](const std::string& assignment) {
        std::optional<bool> list_is_edited;
        for_each_list([&](const auto& list) {
            if (replaces_list(assignment, list.kind)) list_is_edited = !is_same_list(list, base, edited);
        });
        if (list_is_edited) return *list_is_edited;
        try {
            SceneDescription overridden = edited.description;
            apply_override(overridden, assignment);
            return overridden != edited.description;
        } catch (const Error&) {
            return true;  // Its element has been deleted or renamed.
        }
    });
    return overrides;
}

void replace_file(const Path& file, std::string_view bytes) {
    namespace fs = std::filesystem;
    std::error_code absent;
    const Path target = fs::canonical(file, absent);
    if (absent) return write_file(file, bytes);
    const fs::perms permissions = fs::status(target).permissions();
    if ((permissions & fs::perms::owner_write) == fs::perms::none)
        fail("{}: cannot write: it is read-only; use Save as", to_utf8(file));
    write_file(target, bytes);
    std::error_code unsupported;  // Some file systems have no permissions.
    fs::permissions(target, permissions, unsupported);
}

}  // namespace gnomon::viewer
