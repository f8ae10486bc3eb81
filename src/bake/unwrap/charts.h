// Unwrapping, first step: connected triangles with similar normals are grouped into charts, each a planar projection.
#pragma once

#include "bake/geometry.h"
#include "bake/progress_scope.h"

namespace gnomon::bake {

struct Chart {
    std::vector<uint32_t> triangles;
    vec3 normal{0, 0, 1};      // The axis of projection, on the triangles' front side.
    float density = 0;         // Texels per metre.
    bool back = false;         // It holds the light of the triangles' back faces.
    bool bounce_only = false;  // Its model has an imported lightmap, so these texels only bounce light.
};

/// Front charts that hold every triangle once. None overlaps itself or spans two models.
std::vector<Chart> grow_charts(const Geometry& geometry, double texels_per_metre, const ProgressScope& scope);

double chart_area(const Geometry& geometry, const Chart& chart);
Bounds chart_bounds(const Geometry& geometry, const Chart& chart);

}  // namespace gnomon::bake
