#pragma once

#include <deque>

#include "viewer/jobs/bake_job.h"
#include "workflow/capture.h"

namespace gnomon::viewer {

/// Captures that wait, in turn, for their finished bake and their traced truth while the window carries on.
class CaptureJob {
public:
    Path folder;  // Empty: the working folder.
    bool as_exr = false;

    CaptureJob(CallbackQueue& callbacks, Messages& messages) : messages_(messages), tracer_(callbacks) {}

    /// `shot`'s first camera is the one to draw.
    void request(OpenScene shot);

    /// The capture that the bake has to serve before it follows the user's edits again, or null.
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
