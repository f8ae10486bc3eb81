#include "bake/texels/subdivide.h"

#include "bake/texels/sample_points.h"
#include "core/memory.h"

namespace gnomon::bake {
namespace {

/// With no footprints, and without the rows of the bounce-only charts.
Atlas scaled_atlas(const Atlas& atlas, int density) {
    const auto scale = static_cast<float>(density);
    Atlas fine{atlas.geometry, atlas.back_side, atlas.charts, atlas.faces, scale * atlas.face_scale};
    fine.pages = {density * atlas.pages.size, atlas.pages.count, density * atlas.pages.size.y * atlas.pages.count};
    for (FlatChart& chart : fine.charts) {
        chart.density *= scale;
        for (dvec3& axis : chart.axes) axis *= density;
        chart.extent = {scale * chart.extent.min, scale * chart.extent.max};
        chart.size *= density;
        chart.corner *= density;
        chart.footprint = std::vector<TexelSpan>();
        chart.covered = 0;
        fine.first_cells.push_back(fine.cell(chart, {0, 0}));
    }
    return fine;
}

struct ChartSubdivider {
    const TexelGrid& coarse;
    std::span<const uint8_t> selected;
    int density;
    TexelGrid& fine;

    /// Appends the parts of a texel that its triangles cover.
    void divide(const Texel& texel, std::vector<Texel>& parts, std::vector<uint16_t>& coverage) const {
        const FlatChart& chart = fine.chart_of(texel);
        const ivec2 corner = density * ivec2(texel.coord);
        const auto triangles =
            std::span(coarse.texels.triangles[texel.chart]).subspan(texel.first_triangle, texel.triangle_count);
        coverage.assign(triangles.size(), 0);  // Per triangle, a bit for each part.
        for (size_t index = 0; index < triangles.size(); ++index) {
            FlatTriangle corners = fine.atlas.face(triangles[index], chart.back).corners;
            for (vec2& point : corners) point -= vec2(corner);
            for_each_texel(corners, coverage_radius, ivec2(density),
                           [&](int x, int y) { coverage[index] |= 1U << (y * density + x); });
        }
        std::vector<uint32_t>& listed = fine.texels.triangles[texel.chart];
        for (int part = 0; part < density * density; ++part) {
            const auto first = static_cast<uint32_t>(listed.size());
            for (size_t index = 0; index < triangles.size(); ++index) {
                if ((coverage[index] >> part & 1U) != 0) listed.push_back(triangles[index]);
            }
            if (listed.size() == first) continue;
            const ivec2 coord = corner + ivec2(part % density, part / density);
            parts.push_back({.decal_height = texel.decal_height,
                             .cell = fine.atlas.cell(chart, coord),
                             .chart = texel.chart,
                             .first_triangle = first,
                             .triangle_count = static_cast<uint32_t>(listed.size()) - first,
                             .coord = coord});
        }
    }

    /// Whether a cell is a selected texel, or gutter next to one.
    bool is_wanted(uint32_t chart, const ivec2& coord) const {
        const Texel cell{.chart = chart, .coord = coord};
        if (const int32_t own = coarse.neighbour(cell, {0, 0}); own >= 0) return selected[own] != 0;
        for (int y = -1; y <= 1; ++y) {
            for (int x = -1; x <= 1; ++x) {
                const int32_t other = coarse.neighbour(cell, {x, y});
                if (other >= 0 && selected[other] != 0) return true;
            }
        }
        return false;
    }

    std::vector<Texel> run(uint32_t index) const {
        std::vector<Texel> parts;
        std::vector<uint16_t> coverage;
        for (size_t texel = coarse.texels.first_of_chart[index]; texel < coarse.texels.first_of_chart[index + 1];
             ++texel) {
            if (selected[texel] != 0) divide(coarse.texels[texel], parts, coverage);
        }
        FlatChart& chart = fine.atlas.charts[index];
        if (parts.empty()) {
            chart.triangles = std::vector<uint32_t>();
            return parts;
        }
        chart.covered = parts.size();
        parts.shrink_to_fit();
        fine.texels.triangles[index].shrink_to_fit();
        for (const TexelSpan& span : coarse.atlas.charts[index].footprint) {
            for (int x = span.first; x <= span.last; ++x) {
                if (!is_wanted(index, {x, span.y})) continue;
                const int first = x;
                while (x < span.last && is_wanted(index, {x + 1, span.y})) ++x;
                for (int row = 0; row < density; ++row) {
                    chart.footprint.push_back({density * span.y + row, density * first, density * (x + 1) - 1});
                }
            }
        }
        return parts;
    }
};

}  // namespace

TexelGrid subdivide(const TexelGrid& grid, int density, std::span<const uint8_t> selected, const ProgressScope& scope) {
    TexelGrid fine{scaled_atlas(grid.atlas, density)};
    Texels& texels = fine.texels;
    texels.triangles.resize(grid.atlas.charts.size());
    std::vector<std::vector<Texel>> by_chart(grid.atlas.charts.size());
    const ChartSubdivider subdivider{grid, selected, density, fine};
    scope.part(0, 0.1).for_each(by_chart.size(), [&](size_t chart) { by_chart[chart] = subdivider.run(chart); });

    texels.first_of_chart.push_back(0);
    for (const std::vector<Texel>& parts : by_chart)
        texels.first_of_chart.push_back(texels.first_of_chart.back() + parts.size());
    texels.list.reserve(texels.first_of_chart.back());
    for (std::vector<Texel>& parts : by_chart) {
        texels.list.insert(texels.list.end(), parts.begin(), parts.end());
        parts = std::vector<Texel>();
    }
    release_free_memory();
    texels.two_sided.resize(texels.size());
    texels.at_cell.assign(fine.atlas.pages.texels(), -1);
    parallel_for(texels.size(),
                 [&](size_t index) { texels.at_cell[texels[index].cell] = static_cast<int32_t>(index); });

    place_sample_points(fine, scope.part(0.1, 1));
    return fine;
}

}  // namespace gnomon::bake
