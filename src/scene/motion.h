#pragma once

#include <vector>

#include "scene/description.h"

namespace gnomon {

// Each returns the thing where its path has it at `time`, with no path left.
Camera camera_at(const Camera& camera, double time);
std::vector<Light> lights_at(const std::vector<Light>& lights, double time);

}  // namespace gnomon
