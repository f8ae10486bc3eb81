// Finds the static casters that a lamp's sphere nearly touches. Soft shadows shrink the sphere for the points behind
// them, so that a lamp close to a wall lights nothing behind it.
#pragma once

#include "render/shadows/shadow_view.h"

namespace gnomon {

/// Sets the direction and distance to the nearest caster, and the distance to the nearest on the lamp's side of that.
void find_nearby_walls(const GpuMeshes& statics, const LampEye& eye, glsl::LightUniforms& light);

}  // namespace gnomon
