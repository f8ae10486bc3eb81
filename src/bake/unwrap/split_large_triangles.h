#pragma once

#include <functional>
#include <optional>

#include "bake/unwrap/back_face_charts.h"

namespace gnomon::bake {

/// Triangles in their charts, as the steps of unwrapping hand them on.
struct ChartedGeometry {
    std::shared_ptr<const Geometry> geometry;
    std::vector<Chart> charts;
    std::vector<Behind> behind;  // Per triangle.
};

/// Of an edge's middle and its length alone, so that the triangles on both sides agree and no crack opens.
using EdgeTest = std::function<bool(const vec3& middle, float length)>;

/// Halves edges until none is too long. The pieces stay in their triangle's charts. Gives nothing where that would add
/// more than `most_added` triangles.
std::optional<ChartedGeometry> cut_long_edges(const std::shared_ptr<const Scene>& scene, const ChartedGeometry& whole,
                                              const EdgeTest& too_long, size_t most_added);

}  // namespace gnomon::bake
