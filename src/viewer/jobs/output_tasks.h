// What `gnomon bake -o`, `compare` and `sweep` do, for the scene as it has been edited.
#pragma once

#include "measure/compare.h"
#include "viewer/jobs/output_job.h"
#include "workflow/sweep/variation.h"

namespace gnomon::viewer {

/// Makes an OpenGL context current on the calling thread, until the result is destroyed.
using ContextBinder = std::function<std::shared_ptr<void>()>;

struct OutputPlaces {
    Path folder;
    std::optional<Path> cache_folder;   // For bakes.
    std::optional<Path> shader_folder;  // None: the built-in shaders.
};

OutputJob::Task export_task(const OutputPlaces& places);
OutputJob::Task compare_task(const OutputPlaces& places, const CompareOptions& options, const ContextBinder& bind);

/// Throws if the variations do not make a sweep.
OutputJob::Task sweep_task(const OutputPlaces& places, const std::vector<Variation>& variations,
                           const ContextBinder& bind);

}  // namespace gnomon::viewer
