#pragma once

#include "scene/model/model_instance.h"

namespace gnomon {

/// Finds the nodes or objects that are a sky round the rest of the scene, takes them out of their models' primitives,
/// and paints them into a `SkyDome`. docs/models.md has the rule.
void separate_sky_dome(std::span<ModelInstance> instances);

}  // namespace gnomon
