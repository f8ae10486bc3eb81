// Where a floor runs under a thin wall, the filter would mix the light of the room with the light outside. So the floor
// is cut along the wall's outer face, and the strip inside that becomes a chart of its own.
#pragma once

#include "bake/unwrap/split_large_triangles.h"

namespace gnomon::bake {

/// A straight stretch of wall on a chart. Lengths are in metres, from `point`.
struct ThinWall {
    uint32_t chart = 0;
    vec3 point{0};    // On its outer face.
    vec3 inwards{0};  // That face's unit normal, turned towards the room.
    vec3 along{0};    // A unit vector along its foot.
    float start = 0;  // Its ends, by `along`.
    float end = 0;
    float depth = 0;        // To the first texels in the room, by `inwards`.
    int texels = 0;         // How many of those there are.
    bool is_short = false;  // Such as one facet of a curved wall.
};

/// Splits the triangles along the borders of each wall's strip, without cracks, and regroups the charts.
ChartedGeometry separate_wall_strips(const ChartedGeometry& whole, std::span<const ThinWall> walls,
                                     const ProgressScope& scope);

}  // namespace gnomon::bake
