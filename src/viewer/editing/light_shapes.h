// The lines that show a light over the picture, in world space.
#pragma once

#include <array>
#include <vector>

#include "settings/description.h"

namespace gnomon::viewer {

using Segment = std::array<dvec3, 2>;

/// A sun's arrow, a point light's sphere or a spot light's cone, which reach `length` metres from `place`.
std::vector<Segment> light_shape(const Light& light, const dvec3& place, double length);

}  // namespace gnomon::viewer
