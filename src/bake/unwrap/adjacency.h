#pragma once

#include "bake/geometry.h"

namespace gnomon::bake {

/// What lies across one edge of a triangle.
struct Neighbour {
    int32_t triangle = -1;  // -1: nothing.
    bool smooth = false;    // The two have the same vertex normals along the edge.
};

/// Per triangle and edge. Triangles of one model are neighbours where they share two positions and wind alike; of
/// several, the one that faces most alike is taken.
std::vector<std::array<Neighbour, 3>> find_neighbours(const Geometry& geometry);

}  // namespace gnomon::bake
