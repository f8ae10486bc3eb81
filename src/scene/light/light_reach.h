#pragma once

#include <span>

#include "settings/description.h"

namespace gnomon {

/// Whether a point or spot light's range and cone take in part of any box, anywhere on the light's path. Walls do not
/// count, and a near miss may. The boxes are in world space less `origin`.
bool reaches_any(const Light& light, std::span<const Bounds> boxes, const dvec3& origin);

}  // namespace gnomon
