// Unwrapping, second step. A *sheet* (a curtain, a leaf, a wall of one polygon) can be seen from behind, so its back
// needs texels of its own. The surface of a solid cannot. Random walks from the back tell the two apart.
#pragma once

#include "bake/unwrap/charts.h"

namespace gnomon::bake {

/// What lies behind a triangle.
enum class BackSide : uint8_t {
    solid,        // The inside of a closed mesh: only back faces, and no light.
    cavity,       // A gap that almost no light reaches, as between a box and the floor under it.
    underground,  // The empty space under the ground.
    air,
};

/// Appends a chart for each back that can be seen, and returns what lies behind each triangle.
/// `lamps` are the positions of the point and spot lights.
std::vector<BackSide> add_back_charts(const Geometry& geometry, std::span<const vec3> lamps, std::vector<Chart>& charts,
                                      const ProgressScope& scope);

}  // namespace gnomon::bake
