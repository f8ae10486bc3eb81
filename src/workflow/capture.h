#pragma once

#include "core/progress.h"
#include "render/renderer.h"
#include "settings/side_file.h"
#include "workflow/open_scene.h"

namespace gnomon {

struct Truth;

/// Whether the description's view depends on baked lighting.
bool needs_bake(const SceneDescription& description);

/// The description with `camera` first, in place of the one that has its name.
SceneDescription seen_from(SceneDescription description, const Camera& camera);

/// That of the side file that the scene was opened from, if any. Its crop lapses if the size has been overridden, and
/// its `baked_at` if the time has.
CaptureRecord capture_record_of(const OpenScene& open);

/// Throws unless the crop, if any, lies in a picture of that size.
void check_crop(const std::optional<PixelRect>& crop, ivec2 size);

struct CaptureRequest {
    Path file;  // .png or .exr
    /// Finished, and for the lights at `record.baked_at` or else the capture's time. May be null unless `needs_bake`.
    std::shared_ptr<const BakedLighting> baked;
    int slot = 0;  // The renderer's picture to draw into.
    Progress progress;
    const Truth* truth = nullptr;  // For `reference` and `error`, where the caller has traced it already. Not cropped.
    CaptureRecord record;
};

/// Throws unless `capture` could write this file: call it before long work.
void check_capture_file(const OpenScene& open, const Path& file, const CaptureRecord& record = {});

/// Draws the description's first camera at its [capture] size, time and view. The values are those that the file holds.
Image<vec4> draw_capture(Renderer& renderer, const OpenScene& open, const CaptureRequest& request);

/// Writes what `draw_capture` drew and, beside it, the scene file that reproduces it. If that is `open.file`,
/// it is written only to record that the technique's file has changed.
void save_capture(const Image<vec4>& picture, const OpenScene& open, const CaptureRequest& request);

/// Draws and saves.
void capture(Renderer& renderer, const OpenScene& open, const CaptureRequest& request);

}  // namespace gnomon
