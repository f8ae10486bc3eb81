// Unwrapping, third step: each chart is turned and stretched to fit a grid of texels.
#pragma once

#include "bake/unwrap/charts.h"
#include "bake/unwrap/raster.h"

namespace gnomon::bake {

/// A chart's first and last edges lie on texel centres, so that one ring of gutter holds all that a bicubic filter
/// reads.
inline constexpr int chart_margin = 3;
inline constexpr float chart_start = 1.5F;

/// Texels from `first` up to `last` of one row.
struct Run {
    int y = 0;
    int first = 0;
    int last = 0;
};

struct FlatChart : Chart {
    dvec3 origin{0};
    std::array<dvec3, 2> axes{};  // Texels per metre along x and y.
    Bounds extent;                // Of its triangles, in its own texels; z is 0.
    ivec2 size{chart_margin};
    std::vector<Run> footprint;  // The texels that the filter reads: no other chart may have them.
    size_t covered = 0;
    ivec2 corner{0};  // Where it is packed. Rows run on from page to page.

    vec2 place_of(const vec3& position) const;
    FlatTriangle project(const Corners& corners) const;
    /// The way, in the plane with this normal, that a move over the texels stands for.
    vec3 way_across(const vec2& texels, const vec3& plane_normal) const;
};

/// Splits what is larger than a page. The footprints are left empty: they take memory in proportion to the texels.
std::vector<FlatChart> flatten_charts(const Geometry& geometry, const std::vector<Chart>& charts, int page_size,
                                      const Stage& stage);

/// Fills in `footprint` and `covered`.
void trace_footprint(const Geometry& geometry, FlatChart& chart);

}  // namespace gnomon::bake
