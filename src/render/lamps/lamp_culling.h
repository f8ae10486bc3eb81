// Sorts the lamps into the tiles of the picture, which are the blocks of its depth grid.
#pragma once

#include "render/culling/depth_prepass.h"
#include "render/lamps/lamp_list.h"

namespace gnomon {

/// Bounds a piece of what is visible in one tile. In scene space and metres.
struct ReceiverSphere {
    vec3 centre;
    float radius;
    float lift;  // The most that the shadow terminator can move a point in it.
    int tile;
    bool may_be_dynamic;  // A dynamic model may show in it.
};

struct CulledLamps {
    std::vector<ReceiverSphere> spheres;    // Together they hold every point that is shaded. Sorted by tile.
    std::vector<std::vector<int>> reached;  // By lamp: the spheres in its light. Empty for an unbounded one.
    std::vector<int> tile_lamps;            // As in shaders/lamps/lamp_list.glsl.
};

CulledLamps cull_lamps(std::span<const Lamp> lamps, const VisibleSet& visible);

}  // namespace gnomon
