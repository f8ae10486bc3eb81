#pragma once

#include "bake/reflections/lit_scene.h"

namespace gnomon::bake {

/// One for each room that holds something glossy, the smallest first, and then one for all that is outdoors. Never
/// empty.
std::vector<ProbeBox> place_probes(const LitScene& scene, const ProgressScope& scope);

}  // namespace gnomon::bake
