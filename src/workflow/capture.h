#pragma once

#include "core/progress.h"
#include "render/renderer.h"
#include "workflow/open_scene.h"

namespace gnomon {

struct Truth;

/// Whether the description's view depends on baked lighting.
bool needs_bake(const SceneDescription& description);

/// The description with `camera` first, in place of the one that has its name.
SceneDescription seen_from(SceneDescription description, const Camera& camera);

/// The frame's picture in any view: `reference` and `error` are traced here, unless `traced` has their truth.
Image<vec4> render_picture(Renderer& renderer, const Frame& frame, int slot, const Progress& progress = {},
                           const Truth* traced = nullptr);

struct CaptureRequest {
    Path file;  // .png or .exr
    /// Finished, and for the lights at the capture's time. May be null unless `needs_bake`.
    std::shared_ptr<const BakedLighting> baked;
    int slot = 0;  // The renderer's picture to draw into.
    Progress progress;
    const Truth* truth = nullptr;  // For `reference` and `error`, where the caller has traced it already.
};

/// Throws unless `capture` could write this file: call it before long work.
void check_capture_file(const OpenScene& open, const Path& file);

/// Draws the description's first camera at its [capture] size, time and view. Writes the picture and, beside it, the
/// scene file that reproduces it; never over `open.file`.
void capture(Renderer& renderer, const OpenScene& open, const CaptureRequest& request);

}  // namespace gnomon
