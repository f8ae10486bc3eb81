#pragma once

#include "viewer/file_watch.h"
#include "viewer/jobs/worker.h"
#include "viewer/messages.h"
#include "workflow/open_scene.h"

namespace gnomon::viewer {

/// The open scene and the user's edits to it. Loading is done in the background, and a failure changes nothing.
class Document {
public:
    /// Told of each later scene, with whether it is the same file read again.
    std::function<void(bool reloaded)> on_opened = [](bool) {};

    Document(const OpenScene& first, CallbackQueue& callbacks, Messages& messages);

    const OpenScene& opened() const { return opened_; }
    const OpenScene& edited() const { return edited_; }
    SceneDescription& description() { return edited_.description; }

    void open(const Path& file);

    /// Edits are kept, except to keys that have changed in the file.
    void reload();
    void reload_if_files_changed();

    /// Brings the meshes and the sky in line with the description.
    void apply_edits();

    /// While true, `edited` has meshes or a sky that are behind its description.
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
    std::vector<ModelPlacement> loaded_models_;  // What `edited_`'s meshes and sky were made from.
    SkySettings loaded_sky_;
    FileWatch watch_;
    Worker loader_;
};

}  // namespace gnomon::viewer
