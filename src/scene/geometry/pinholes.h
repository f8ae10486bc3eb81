#pragma once

#include "scene/scene.h"

namespace gnomon {

/// The bounds of the holes that are modelled in static casters and are small beside their surface, in scene space. A
/// coarse shadow map can miss one. Of very many, as in a sieve, it gives an even sample.
std::vector<Bounds> pinholes_of(const Scene& scene);

}  // namespace gnomon
