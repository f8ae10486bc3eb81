#pragma once

#include "io/load_scene.h"
#include "viewer/editing/history.h"
#include "viewer/files/file_watch.h"
#include "viewer/jobs/worker.h"
#include "viewer/messages.h"
#include "workflow/open_scene.h"

namespace gnomon::viewer {

/// All that a Document holds, so that it can be set aside.
class DocumentState {
    friend class Document;

    OpenScene opened_;
    ElementIds opened_ids_;
    std::string opened_text_;  // Empty for a bare model.
    OpenScene edited_;
    ElementIds ids_;
    History history_;
    std::map<std::pair<std::string, Path>, ShadowSettings> left_techniques_;  // By name and file, as each was left.

    std::vector<ModelPlacement> loaded_models_;  // The settings from which `edited_`'s meshes and sky were loaded.
    std::vector<ElementId> loaded_model_ids_;
    SkySettings loaded_sky_;
    ModelFiles model_files_;  // All that were read since the scene was, so that moving a model or undo reads nothing.
    FileWatch watch_;
};

/// The open scene, the user's edits to it, and their history. Files load on a worker thread, and a failed load changes
/// nothing.
class Document : DocumentState {
public:
    /// Called after each later load. `reloaded` is true if the same file was read again.
    std::function<void(bool reloaded)> on_opened = [](bool) {};

    Document(const OpenScene& first, CallbackQueue& callbacks, Messages& messages);

    /// As it was opened, or last saved.
    const OpenScene& opened() const { return opened_; }
    const OpenScene& edited() const { return edited_; }

    /// `edited` as it is drawn and baked. The two above keep `bake = "auto"`, and do not list the sky's sun.
    OpenScene resolved() const;

    /// Change any value here, but the lengths of the lists only with `add` and `remove`.
    SceneDescription& description() { return edited_.description; }
    const ElementIds& ids() const { return ids_; }
    Draft draft() const { return {edited_.description, ids_}; }
    void set_draft(Draft draft);

    bool has(ElementId id) const;

    /// Null if the list has no such element.
    template <typename Element>
    Element* find(const List<Element>& list, ElementId id) {
        const std::optional<size_t> index = index_of(ids_.*list.ids, id);
        return index ? &(description().*list.elements)[*index] : nullptr;
    }

    /// The element at an index, as `opened` has it. One that was added since is its own original.
    template <typename Element>
    Element original(const List<Element>& list, size_t index) const {
        const std::optional<size_t> before = index_of(opened_ids_.*list.ids, (ids_.*list.ids)[index]);
        return before ? (opened_.description.*list.elements)[*before] : (edited_.description.*list.elements)[index];
    }

    /// Each gets a number after its name if that is taken.
    template <typename Element>
    void add_all(const List<Element>& list, std::vector<Element> elements) {
        UnusedNames names(description().*list.elements);
        for (Element& element : elements) {
            element.name = names.take(element.name);
            (description().*list.elements).push_back(std::move(element));
            (ids_.*list.ids).push_back(new_element_id());
        }
    }

    template <typename Element>
    ElementId add(const List<Element>& list, Element element) {
        add_all(list, std::vector{std::move(element)});
        return (ids_.*list.ids).back();
    }

    /// Throws for the last model and the last camera.
    void remove(ElementId id);

    /// It gets the biases and parameters that it last had in this scene, or else its own.
    void use_technique(const TechniqueRef& technique);

    /// Makes all changes since the last call one step of undo.
    void end_step();

    /// Runs `change`, which takes back an edit that did not work, so that undo does not lead to that edit again.
    void correct(const Callback& change);

    bool can_undo() const { return history_.can_undo() || has_open_step(); }
    bool can_redo() const { return history_.can_redo() && !has_open_step(); }
    void undo();
    void redo();

    void open(const Path& file, const std::vector<std::string>& overrides = {});

    const DocumentState& state() const { return *this; }
    void restore(DocumentState state);

    /// Edits are kept, except to keys that have changed in the file.
    void reload();
    void reload_if_files_changed();

    /// Whether it was opened from a model's file, and has no other models but grounds.
    bool is_lone_model() const;

    /// Applies an override to a lone model, and suits the ground, the cameras and the distances to it anew, as one
    /// step.
    void refit_lone_model(const std::string& assignment, const Callback& then);

    /// Starts loading the meshes or the sky again if edits to the description call for it.
    void apply_edits();

    /// Spares `apply_edits` from reading these models' files.
    void reuse_models_of(const Scene& scene);

    bool loading() const { return loader_.busy(); }

    /// Whether the meshes and the sky of `edited` match its description.
    bool is_loaded() const;

    /// One for each model of `edited`'s meshes.
    const std::vector<ElementId>& loaded_model_ids() const { return loaded_model_ids_; }

    bool has_unsaved_edits() const { return !has_same_edits(edited_.description, opened_.description); }
    bool is_bundled() const;

    /// Not for a bare model, a bundled scene or a side file.
    bool can_save_in_place() const;
    bool has_changed_on_disk() const;

    /// Writes the edits into the file's text as it was read, whatever the file holds now.
    void save();

    /// Writes the whole scene to a file that does not exist yet, which becomes the opened one. `view` becomes its first
    /// camera, and is added unless it is one of the cameras already.
    void save_as(const Path& file, const Camera& view);

private:
    void load(const Path& file, const std::vector<std::string>& overrides, bool reloading);
    void adopt(const OpenScene& scene, const ElementIds& ids, std::string text);
    void load_edited_files();
    void watch_files_in_use();
    void mark_saved(const Draft& saved, std::string text);
    bool has_open_step() const;
    void restore_from_history();

    Messages& messages_;
    int saves_ = 0;  // How many there have been.
    Worker loader_;
};

}  // namespace gnomon::viewer
