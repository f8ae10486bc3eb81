// Draws, scores and times a scene for each value of one or two of its keys.
#pragma once

#include "core/pixel_rect.h"
#include "core/progress.h"
#include "measure/score.h"
#include "workflow/open_scene.h"
#include "workflow/sweep/variation.h"

namespace gnomon {

class Renderer;

struct SweepRequest {
    std::vector<Variation> variations;  // One, or two for a grid.
    std::string camera;                 // As `camera_named` takes it.
    std::optional<PixelRect> crop;      // Of the pictures and the scores. Time and memory are the whole frame's.
    Path folder;
    std::optional<Path> cache_folder;  // For the bakes.
    Progress progress;
};

struct SweepRow {
    std::vector<std::string> values;  // One for each variation.
    Path file;                        // The capture.
    std::optional<Score> score;       // None where no pixel is judged.
    double frame_ms = 0;              // These two are measured as in `compare`.
    size_t bytes = 0;
};

struct Sweep {
    std::vector<Variation> variations;
    std::vector<SweepRow> rows;  // The last variation changes fastest.
    int bakes = 0;               // Those that the cache did not have.
    int traces = 0;              // Of the truth.
    Warnings warnings;
};

/// Throws if the variations cannot be swept together, or one of the overrides would be lost under them.
void check_variations(std::span<const Variation> variations, std::span<const std::string> overrides);

/// Throws unless `sweep` could write into the request's folder. It checks this itself before it draws.
void check_sweep_folder(const OpenScene& open, const SweepRequest& request);

/// Each row is the scene opened with its values as further overrides; all are checked before any is drawn, into slot 0.
/// The folder gets a capture for each, `sweep.csv`, `sweep.json`, the plot `sweep.svg` and the contact sheet
/// `sweep.png`.
Sweep sweep(Renderer& renderer, const OpenScene& open, const SweepRequest& request);

}  // namespace gnomon
