#pragma once

#include <deque>

#include "viewer/jobs/bake_job.h"
#include "workflow/capture.h"

namespace gnomon::viewer {

/// A queue of captures. Each waits for its finished bake, and its traced truth if needed, without blocking the window.
class CaptureJob {
public:
    Path folder;  // Empty: the working folder.
    bool as_exr = false;

    CaptureJob(CallbackQueue& callbacks, Messages& messages) : messages_(messages), tracer_(callbacks) {}

    /// `shot`'s first camera is the one to draw.
    void request(OpenScene shot);

    /// The next capture, or null. While there is one, the bake follows its scene and not the user's later edits.
    const OpenScene* waiting() const { return pending_.empty() ? nullptr : &pending_.front(); }

    /// Call after `bake` was updated for `waiting`.
    void update(BakeJob& bake, Renderer& renderer, int slot);

    void cancel();

private:
    void trace(const OpenScene& shot);
    void finish_first();

    Messages& messages_;
    std::deque<OpenScene> pending_;
    bool bake_was_requested_ = false;
    std::shared_ptr<const Truth> truth_;
    Worker tracer_;
};

/// The first of gnomon-SCENE-001, -002, ... that no capture in the folder has.
Path unused_capture_name(const Path& folder, const Path& scene_file, std::string_view extension);

}  // namespace gnomon::viewer
