#pragma once

#include <vector>

#include "settings/description.h"

namespace gnomon {

// Each returns the thing where its path has it at `time`, with no path left.
Camera camera_at(const Camera& camera, double time);
std::vector<Light> lights_at(const std::vector<Light>& lights, double time);

/// Scale, then rotation, then position. Only a dynamic model follows its spin and path.
dmat4 world_from_model(const ModelPlacement& model, double time);

/// Seconds until a path repeats: the time of its last key.
double period_of(const std::vector<PathKey>& path);

/// The longer of the path's loop and the slowest whole turn of the spin; 0 for a model that stands still.
double period_of(const ModelPlacement& model);

/// The time within a loop. A loop's very end is kept, so that its last key can be asked for.
double looped(double time, double period);

}  // namespace gnomon
