#include "scene/model/mesh.h"

#include <algorithm>

namespace gnomon {

bool has_area(const dvec3& a, const dvec3& b, const dvec3& c) {
    constexpr double min_aspect = 1e-7;  // Height over longest edge. Below a float's precision it is rounding error.
    const double longest_squared = std::max({glm::dot(b - a, b - a), glm::dot(c - b, c - b), glm::dot(a - c, a - c)});
    return glm::length(glm::cross(b - a, c - a)) > min_aspect * longest_squared;
}

}  // namespace gnomon
