#pragma once

#include "bake/texels/texels.h"

namespace gnomon::bake {

/// Points where a smooth surface passes from one chart to another, within a model or between two.
struct Seams {
    struct Side {
        uint32_t chart = 0;
        uint32_t first_cell = 0;  // The top left of the 4 x 4 cells that the filter reads.
        vec2 fraction{0};         // The point's position between the centres of the middle 2 x 2.
    };

    std::vector<Side> sides;               // In pairs, one for each point on a seam.
    std::vector<uint32_t> by_chart;        // Indices into `sides`, sorted by chart.
    std::vector<uint32_t> first_of_chart;  // Each chart's start in `by_chart`, then the total.
};

/// Casts rays onto the surface just outside each chart's outline. Unlike matching edges, this also finds T-junctions
/// and seams between models.
Seams find_seams(const TexelGrid& grid, const ProgressScope& scope);

/// The texels' surface points and the seams. They do not depend on the lights' colours, so a rebake reuses them.
struct TexelGeometry {
    TexelGrid grid;
    Seams seams;
};

}  // namespace gnomon::bake
