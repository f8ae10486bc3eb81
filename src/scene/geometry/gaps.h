// Finds small openings by their shape alone, whichever meshes their sides belong to.
#pragma once

#include "scene/geometry/outline_edges.h"
#include "scene/geometry/sections.h"

namespace gnomon {

struct GapLimits {
    double widest = 0;        // In scene space,
    double widest_share = 0;  // and over the breadth of the surface beside it.
    int64_t extra_steps = 0;  // Beyond those that a short edge needs.
};

/// Adds the bounds of each opening that has a part of the edge for a side. Returns the steps of `Sections` it took.
int64_t add_gaps_beside(const Sections& sections, const SectionPiece& piece, const OutlineEdge& edge,
                        const GapLimits& limits, std::vector<Bounds>& gaps);

}  // namespace gnomon
