// Unwrapping, first step: connected triangles that face alike are gathered into charts, each a plain projection.
#pragma once

#include "bake/geometry.h"
#include "bake/progress_scope.h"

namespace gnomon::bake {

struct Chart {
    std::vector<uint32_t> triangles;
    vec3 normal{0, 0, 1};    // It is projected along this, which is on its triangles' front side.
    float density = 0;       // Texels per metre.
    bool back = false;       // It holds the light of their backs.
    bool temporary = false;  // Its model has a lightmap from elsewhere, and it serves only to bounce light.
};

/// Front charts that hold every triangle once. None overlaps itself or spans two models.
std::vector<Chart> grow_charts(const Geometry& geometry, double texels_per_metre, const Stage& stage);

double chart_area(const Geometry& geometry, const Chart& chart);
Bounds chart_bounds(const Geometry& geometry, const Chart& chart);

}  // namespace gnomon::bake
