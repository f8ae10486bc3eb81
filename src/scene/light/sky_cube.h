#pragma once

#include "scene/baked/baked_lighting.h"
#include "scene/light/sky.h"

namespace gnomon {

/// The light of a sky's image with nothing in the way, turned but not scaled.
AmbientCube ambient_cube_of(const Sky& sky);

}  // namespace gnomon
