// The built-in ground: a grey disc that takes the shadow of an object which has no floor.
#pragma once

#include "scene/model/model.h"

namespace gnomon {

inline constexpr float ground_albedo = 0.25F;

/// One metre wide, at y = 0. It is seen only from above.
Model ground_model();

/// A ground that touches the bottom of `bounds`, and is a few times as wide. The bounds are in scene space.
ModelPlacement ground_under(const Bounds& bounds, const dvec3& origin, double texels_per_metre);

}  // namespace gnomon
