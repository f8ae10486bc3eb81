// Turns the lights and cameras inside a model file into those of a scene file, in world space. One that moves gets a
// `path`, sampled from its motion.
#pragma once

#include "scene/model/model_instance.h"

namespace gnomon {

/// With the intensity, range and size that make a scaled model look the same.
Light scaled_light(Light light, const ModelPlacement& placement);

std::vector<Light> lights_of(const ModelInstance& instance);

/// A glTF camera has no target, so it gets one from the scene's centre (world space) and diagonal (metres).
std::vector<Camera> cameras_of(const ModelInstance& instance, const dvec3& scene_centre, double scene_diagonal);

}  // namespace gnomon
