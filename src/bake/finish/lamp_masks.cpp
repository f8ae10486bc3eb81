#include "bake/finish/lamp_masks.h"

#include "bake/finish/lamp_mask_filters.h"
#include "bake/finish/thin_walls.h"
#include "bake/light/lamp_channels.h"
#include "bake/texels/subdivide.h"
#include "core/image_io.h"

namespace gnomon::bake {
namespace {

constexpr uint32_t fine_samples = 32;

void scatter_lamp_masks(const TexelGrid& grid, std::span<const LampMaskTexel> traced, Plane<LampMaskTexel>& plane,
                        const ProgressScope& scope) {
    Plane<int32_t> sources(plane.size(), -1);
    dilate<int32_t>(
        grid, [](size_t texel) { return static_cast<int32_t>(texel); },
        [&grid](size_t texel) { return grid.texels[texel].validity == Validity::valid; }, sources, scope);
    parallel_for(plane.size(), [&](size_t cell) {
        if (sources[cell] >= 0) plane[cell] = traced[sources[cell]];
    });
}

bool is_partial(uint8_t visibility) {
    return visibility > 0 && visibility < UINT8_MAX;
}

/// Whether a texel beside this one has another tint for one of its lamps.
bool is_on_tint_edge(const TexelGrid& grid, const Plane<LampMaskTexel>& plane, const Texel& texel) {
    const LampMaskTexel& own = plane[texel.cell];
    for (const ivec2& side : four_sides) {
        const LampMaskTexel& other = plane[grid.atlas.cell(grid.chart_of(texel), ivec2(texel.coord) + side)];
        for (size_t pair = 0; pair < lamp_channels * size_t{lamp_channels}; ++pair) {
            const size_t first = pair / lamp_channels;
            const size_t second = pair % lamp_channels;
            if (own.ids[first] == other.ids[second] && own.tints[first] != other.tints[second]) return true;
        }
    }
    return false;
}

bool has_room_for_fine_masks(const Pages& pages, int detail) {
    constexpr size_t automatic_cells = 4'000'000;  // 64 MB.
    constexpr size_t max_cells = size_t{1} << 26;  // 1 GB.
    return detail != 1 && max_lamp_mask_density * std::max(pages.size.x, pages.size.y) <= max_image_side &&
           pages.stored_cells() * max_lamp_mask_density * max_lamp_mask_density <=
               (detail == 0 ? automatic_cells : max_cells);
}

/// A fine texel keeps the lamps of the coarse one that it lies in, and traces again those in whose penumbra that is.
/// Glass may tint any of them.
std::vector<LampMaskTexel> trace_fine_masks(const TexelGrid& fine, const Lamps& lamps,
                                            const Plane<LampMaskTexel>& enlarged, const ProgressScope& scope) {
    const bool has_glass = fine.geometry().rays().has_glass();
    std::vector<LampMaskTexel> masks(fine.texels.size());
    fine.texels.for_each_group(scope, [&](size_t first, size_t end) {
        TexelPoints points(fine);
        ShadowRayBatch batch;
        for (size_t texel = first; texel < end; ++texel) {
            LampMaskTexel& mask = masks[texel] = enlarged[fine.texels[texel].cell];
            points.select(texel);
            std::array<DirectLight, lamp_channels> traced{};
            for (size_t channel = 0; channel < lamp_channels; ++channel) {
                if (is_partial(mask.visibilities[channel]) || (has_glass && mask.visibilities[channel] > 0))
                    batch.add(points, lamps[mask.ids[channel]].source, fine_samples, traced[channel]);
            }
            batch.trace(fine.geometry().rays());
            for (size_t channel = 0; channel < lamp_channels; ++channel) {
                if (!traced[channel].traced) continue;
                mask.visibilities[channel] = visibility_byte(traced[channel].visibility);
                mask.tints[channel] = tint_bytes(traced[channel].tint);
            }
        }
    });
    return masks;
}

}  // namespace

BakedLayers finish_lamp_masks(const TexelGrid& grid, const Lamps& lamps, std::vector<LampMaskTexel> traced, int detail,
                              const ProgressScope& scope) {
    const Pages& pages = grid.atlas.pages;
    Plane<LampMaskTexel> coarse(pages.texels());
    smooth_lamp_masks(grid, traced, default_edge_samples);
    scatter_lamp_masks(grid, traced, coarse, scope.part(0, 0.1));
    darken_lamp_masks_behind_walls(grid, coarse, scope.part(0.1, 0.2));
    if (!has_room_for_fine_masks(pages, detail)) {
        stitch_lamp_masks(find_seams(grid, scope.part(0.2, 1)), pages, coarse);
        return lamp_layers_of(std::span(coarse).first(pages.stored_cells()), 1);
    }

    std::vector<uint8_t> selected(grid.texels.size());
    parallel_for(selected.size(), [&](size_t index) {
        const Texel& texel = grid.texels[index];
        if (grid.chart_of(texel).bounce_only) return;
        const bool on_edge = std::ranges::any_of(coarse[texel.cell].visibilities, is_partial) ||
                             (grid.geometry().rays().has_glass() && is_on_tint_edge(grid, coarse, texel));
        selected[index] = on_edge ? 1 : 0;
    });
    constexpr int density = max_lamp_mask_density;
    const TexelGrid fine = subdivide(grid, density, selected, scope.part(0.2, 0.5));
    Plane<LampMaskTexel> plane(fine.atlas.pages.texels());
    const size_t width = fine.atlas.pages.size.x;
    parallel_for(plane.size(), [&](size_t cell) {
        plane[cell] = coarse[cell / width / density * pages.size.x + cell % width / density];
    });
    std::vector<LampMaskTexel> masks = trace_fine_masks(fine, lamps, plane, scope.part(0.5, 0.9));
    follow_gentle_slopes(grid.atlas, coarse, fine, masks, fine_samples);
    scatter_lamp_masks(fine, masks, plane, scope.part(0.9, 0.95));
    stitch_lamp_masks(find_seams(fine, scope.part(0.95, 1)), fine.atlas.pages, plane);
    return lamp_layers_of(plane, density);
}

}  // namespace gnomon::bake
