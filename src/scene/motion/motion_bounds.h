#pragma once

#include "scene/model/model_instance.h"

namespace gnomon {

/// A box round the instance's dynamic primitives at all times, in world space less `origin`. Animations and paths are
/// sampled, so a quick move between two samples may leave it slightly.
Bounds motion_bounds_of(const ModelInstance& instance, const dvec3& origin);

}  // namespace gnomon
