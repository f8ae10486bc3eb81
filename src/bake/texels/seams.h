#pragma once

#include "bake/texels/texels.h"

namespace gnomon::bake {

/// Places where a smooth surface passes from one chart to another, of the same model or not.
struct Seams {
    struct Side {
        uint32_t chart = 0;
        uint32_t first_cell = 0;  // The corner of the 4 x 4 cells that the filter reads.
        vec2 fraction{0};         // Between the centres of the middle two.
    };

    std::vector<Side> sides;               // In pairs, one for each point on a seam.
    std::vector<uint32_t> by_chart;        // Indices of the sides.
    std::vector<uint32_t> first_of_chart;  // Into `by_chart`: per chart, and one more.
};

/// Steps just over each chart's outline and drops a ray, which also finds T-junctions and other models.
Seams find_seams(const Surfaces& surfaces, const Stage& stage);

}  // namespace gnomon::bake
