#pragma once

#include "bake/geometry.h"

namespace gnomon::bake {

/// What lies across one edge of a triangle.
struct Neighbour {
    int32_t triangle = -1;  // -1 at an open edge.
    bool smooth = false;    // The two have the same vertex normals along the edge.
};

/// Per triangle and edge. Two triangles of one model are neighbours if they share two positions and have the same
/// winding. Where more meet at one edge, the one with the most similar normal is taken.
std::vector<std::array<Neighbour, 3>> find_neighbours(const Geometry& geometry);

}  // namespace gnomon::bake
