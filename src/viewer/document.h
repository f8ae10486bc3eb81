#pragma once

#include "viewer/file_watch.h"
#include "viewer/jobs/worker.h"
#include "viewer/messages.h"
#include "workflow/open_scene.h"

namespace gnomon::viewer {

/// The open scene and the user's edits to it. Files load on a worker thread, and a failed load changes nothing.
class Document {
public:
    /// Called after each later load. `reloaded` is true if the same file was read again.
    std::function<void(bool reloaded)> on_opened = [](bool) {};

    Document(const OpenScene& first, CallbackQueue& callbacks, Messages& messages);

    const OpenScene& opened() const { return opened_; }
    const OpenScene& edited() const { return edited_; }
    SceneDescription& description() { return edited_.description; }

    void open(const Path& file);

    /// Edits are kept, except to keys that have changed in the file.
    void reload();
    void reload_if_files_changed();

    /// Starts loading the meshes or the sky again if edits to the description call for it.
    void apply_edits();

    /// While true, the meshes or the sky of `edited` may not match its description.
    bool loading() const { return loader_.busy(); }

    /// Writes the edited scene, seen from `camera`, to a file that does not exist yet.
    void save_as(const Path& file, const Camera& camera);

private:
    void load(const Path& file, const std::vector<std::string>& overrides, bool reloading);
    void adopt(const OpenScene& scene);
    void load_edited_files();

    Messages& messages_;
    OpenScene opened_;
    OpenScene edited_;
    std::vector<ModelPlacement> loaded_models_;  // The settings from which `edited_`'s meshes and sky were loaded.
    SkySettings loaded_sky_;
    FileWatch watch_;
    Worker loader_;
};

}  // namespace gnomon::viewer
