// Unwrapping, third step: each chart is rotated and scaled to fit a grid of texels.
#pragma once

#include <optional>

#include "bake/unwrap/charts.h"
#include "bake/unwrap/raster.h"

namespace gnomon::bake {

/// A chart's bounding box starts and ends on texel centres, where a bicubic filter reads only one texel to each side.
/// So one ring of gutter is enough: the box starts at 1.5, and a chart is 3 texels larger than its box.
inline constexpr int chart_margin = 3;
inline constexpr float chart_start = 1.5F;

/// The texels of one row from `first` to `last`, both included.
struct TexelSpan {
    int y = 0;
    int first = 0;
    int last = 0;
};

/// Where a chart lies in its model's own UVs. See own_uvs.h.
struct OwnGrid {
    int square = 0;
    int side = 0;     // Of that square, in texels.
    ivec2 origin{0};  // The chart's first texel in it.
};

/// A chart with its own grid of texels.
struct FlatChart : Chart {
    dvec3 origin{0};
    std::array<dvec3, 2> axes{};  // Texels per metre along x and y.
    Bounds extent;                // Of its triangles, in its own texels; z is 0.
    ivec2 size{chart_margin};
    std::vector<TexelSpan> footprint;  // The texels that the filter reads; no other chart may use them.
    size_t covered = 0;                // The number of texels that its triangles overlap.
    ivec2 corner{0};                   // Its position in the stacked pages.
    std::optional<OwnGrid> own;        // If set, the chart is no projection, and has no `normal`, `origin` or `axes`.

    /// The triangle in the chart's texel coordinates.
    FlatTriangle project(const Geometry& geometry, uint32_t triangle) const;

    // These two are for projections alone. TexelGrid has them for any chart.
    /// From scene space to the chart's texel coordinates, clamped to `extent`.
    vec2 texel_coord(const vec3& position) const;
    /// Converts an offset in texels to one in scene space that lies in the plane with this normal.
    vec3 scene_offset(const vec2& texels, const vec3& plane_normal) const;
};

/// Splits charts that are larger than a page. The footprints stay empty, since they take memory in proportion to the
/// texels.
std::vector<FlatChart> flatten_charts(const Geometry& geometry, const std::vector<Chart>& charts, int page_size,
                                      const ProgressScope& scope);

/// Fills in `footprint` and `covered`.
void trace_footprint(const Geometry& geometry, FlatChart& chart);

}  // namespace gnomon::bake
