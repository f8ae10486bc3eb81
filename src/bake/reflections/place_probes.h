#pragma once

#include "bake/reflections/lit_scene.h"

namespace gnomon::bake {

/// Where each dynamic instance with a glossy material can be, over all time.
std::vector<Bounds> glossy_motion_boxes(const Scene& scene);

/// One for each room that holds something glossy, the smallest first, and then one for all that is outdoors. Never
/// empty.
std::vector<ProbeBox> place_probes(const LitScene& scene, const ProgressScope& scope);

}  // namespace gnomon::bake
