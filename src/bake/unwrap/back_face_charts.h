// Unwrapping, second step: rays tell sheets, whose backs need texels of their own, from the skins of solids.
#pragma once

#include "bake/unwrap/charts.h"

namespace gnomon::bake {

/// What lies behind a triangle.
enum class Behind : uint8_t {
    solid,   // Only other backs, and no light.
    cavity,  // A space that next to no light reaches, as between a box and the floor that it stands on.
    earth,   // The void under the ground.
    air,
};

/// Appends a chart for each back that can be seen, and returns what lies behind each triangle.
/// `lamps` are the positions of the point and spot lights.
std::vector<Behind> add_back_charts(const Geometry& geometry, std::span<const vec3> lamps, std::vector<Chart>& charts,
                                    const Stage& stage);

}  // namespace gnomon::bake
