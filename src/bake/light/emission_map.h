#pragma once

#include <functional>
#include <vector>

#include "core/math.h"

namespace gnomon::bake {

/// Where on a triangle its light comes from: a grid over the unit square that `triangle_point` maps to it.
class EmissionMap {
public:
    EmissionMap() = default;
    /// The grid has `side` cells each way. `luminance_at` takes barycentric coordinates.
    EmissionMap(int side, const std::function<float(const vec2&)>& luminance_at);

    float mean_luminance() const { return mean_; }

    /// Maps the unit square to barycentric coordinates, about in proportion to the light.
    vec2 sample(const vec2& square) const;
    /// The density of those points, over that of even ones.
    float density(const vec2& barycentric) const;

private:
    int side_ = 1;
    float mean_ = 0;
    std::vector<float> sums_;  // From 0 to 1, over the cells. Empty where points are even.
};

}  // namespace gnomon::bake
