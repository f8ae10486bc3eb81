#pragma once

#include "scene/scene.h"

namespace gnomon {

/// The bounds of the small holes in static casters, and of the small gaps between opaque ones, in scene space. A coarse
/// shadow map can miss one. Of very many it gives those that stand alone, and an even sample of the rest.
std::vector<Bounds> pinholes_of(const Scene& scene);

}  // namespace gnomon
