#pragma once

#include <array>

#include "core/math.h"

namespace gnomon {

/// Bits 0, 1 and 2 of the index pick the high side in x, y and z.
inline std::array<dvec3, 8> corners_of(const dvec3& low, const dvec3& high) {
    std::array<dvec3, 8> corners{};
    for (int i = 0; i < 8; ++i) corners[i] = glm::mix(low, high, glm::bvec3(i & 1, i & 2, i & 4));
    return corners;
}

inline std::array<dvec3, 8> corners_of(const Bounds& box) {
    return corners_of(box.min, box.max);
}

/// The axis-aligned bounds of a box after a linear map and a translation (Arvo, Graphics Gems, 1990).
inline Bounds transformed_bounds(const Bounds& box, const dmat3& linear, const dvec3& translation = dvec3(0)) {
    const dvec3 centre = linear * dvec3(box.centre()) + translation;
    const dvec3 half = dmat3(glm::abs(linear[0]), glm::abs(linear[1]), glm::abs(linear[2])) * dvec3(box.size()) / 2.0;
    return {centre - half, centre + half};
}

}  // namespace gnomon
