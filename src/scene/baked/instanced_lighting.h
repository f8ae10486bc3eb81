// Baked lighting in the form that engines want. The baker gives every copy of a mesh charts of its own. Here the copies
// share one set of lightmap UVs, and each has a scale and an offset into the atlas.
#pragma once

#include <map>
#include <tuple>

#include "scene/baked/baked_lighting.h"
#include "scene/geometry/triangle_pieces.h"

namespace gnomon {

/// The lightmap UVs of one Primitive.
struct LitTriangles {
    std::vector<Piece> pieces;         // Of the primitive's triangles, and wound like them.
    std::vector<FacePlacement> front;  // One per piece.
    std::vector<FacePlacement> back;   // Empty, or one per piece.
};

/// One entry for each primitive of one of Model::shapes.
using LitShape = std::vector<LitTriangles>;

/// A copy of a shared shape is lit at `uv * scale + offset` on this page.
struct AtlasPlacement {
    double scale = 1;
    dvec2 offset{0};
    int page = 0;
};

struct LitCopy {
    size_t shape = 0;                         // Index into InstancedLighting::shapes.
    std::optional<AtlasPlacement> placement;  // None if no other copy has that shape.
    bool is_set_apart = false;                // Its mesh has other copies, whose UVs it cannot share.
};

/// A MeshInstance's `model`, `node` and `node_copy`.
using CopyKey = std::tuple<size_t, size_t, size_t>;

struct InstancedLighting {
    BakedLighting baked;  // Its layout has only the size and number of the pages.
    std::vector<LitShape> shapes;
    std::map<CopyKey, LitCopy> copies;  // All that are static.
};

}  // namespace gnomon
