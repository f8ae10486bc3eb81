#include "bake/fine_shadowmask.h"

#include <array>

#include "bake/finish/finish_layers.h"
#include "bake/finish/splines.h"
#include "bake/memory.h"
#include "bake/texels/subdivide.h"
#include "bake/unwrap/own_pages.h"
#include "core/image_io.h"
#include "core/memory.h"

namespace gnomon::bake {
namespace {

constexpr uint32_t edge_samples = 32;  // Enough for a hard edge. Wide penumbrae come from the coarse mask.

/// Per texel: whether the mask or its tint varies in it or next to it, or a wall may hide a part of it that differs.
std::vector<uint8_t> select_edges(const TexelGrid& grid, const BakedLayer& mask, const BakedLayer* tint) {
    const auto tint_at = [tint](size_t cell) { return std::span(tint->bytes).subspan(3 * cell, 3); };
    std::vector<uint8_t> selected(grid.texels.size());
    parallel_for(selected.size(), [&](size_t index) {
        const Texel& texel = grid.texels[index];
        const FlatChart& chart = grid.chart_of(texel);
        if (chart.bounce_only) return;
        const float own = mask.floats[texel.cell];
        bool varies = false;
        for (int y = -1; y <= 1; ++y) {
            for (int x = -1; x <= 1; ++x) {
                const size_t other = grid.atlas.cell(chart, ivec2(texel.coord) + ivec2(x, y));
                varies = varies || visibilities_differ(mask.floats[other], own) ||
                         (tint != nullptr && own > 0 && !std::ranges::equal(tint_at(other), tint_at(texel.cell)));
            }
        }
        selected[index] = varies || (own > 0 && texel.crossed_by_wall) ? 1 : 0;
    });
    return selected;
}

Pages drawn_pages(const Atlas& atlas) {
    return atlas.own_pages ? Pages{atlas.own_pages->layout->page_size, atlas.own_pages->layout->pages} : atlas.pages;
}

int choose_density(const Pages& pages, size_t edge_texels, int detail, Warnings& warnings) {
    constexpr int highest = 4;
    constexpr size_t max_cells = size_t{1} << 29;  // Keeps cells within 32-bit indices.
    // The automatic choice keeps the texture within 48 MB, and traces no more texels than the default lightmap has.
    constexpr size_t automatic_cells = 48'000'000;
    constexpr size_t automatic_texels = 4'000'000;
    const auto fits = [&](int density) {
        const size_t area = static_cast<size_t>(density) * density;
        const size_t cells = pages.stored_cells() * area;
        if (density * std::max(pages.size.x, pages.size.y) > max_image_side || cells > max_cells) return false;
        return detail > 0 || (cells <= automatic_cells && edge_texels * area <= automatic_texels);
    };
    int density = detail > 0 ? detail : highest;
    while (density > 1 && !fits(density)) density /= 2;
    if (density < detail) {
        warnings.push_back(
            fmt::format("bake.mask_detail: {} is used, since {} would make the mask too large; lower "
                        "bake.max_atlas_size or bake.max_texels",
                        density, detail));
    }
    return density;
}

/// Whether the coarse mask changes round a lightmap texel by more than it does at the end of a wide penumbra.
bool is_steep(const Atlas& coarse, const BakedLayer& mask, const FlatChart& chart, const ivec2& coord) {
    constexpr float gentle_step = 0.1F;
    const float own = mask.floats[coarse.cell(chart, coord)];
    return std::ranges::any_of(std::array<ivec2, 4>{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}}, [&](const ivec2& offset) {
        return std::abs(mask.floats[coarse.cell(chart, coord + offset)] - own) > gentle_step;
    });
}

/// A wide penumbra has no detail to add, only noise. So wherever the fine values in a lightmap texel differ from the
/// filtered coarse mask by no more than their noise, they take that instead. Full light and full shadow stay exact,
/// except among the faint ends of such a penumbra.
void smooth_wide_penumbrae(const Atlas& coarse, const TexelGrid& fine, TracedLayer& layer) {
    // Quasi-random samples of an edge have a variance of about v (1 - v) / N^1.5, for a visibility of v.
    const float noise_scale = std::pow(static_cast<float>(edge_samples), -1.5F);
    // In a penumbra's faint ends a texel gets one ray through or none, which varies by more than that.
    constexpr float rounding_noise = 0.25F / (edge_samples * edge_samples);
    constexpr float surely_noise = 5;  // The squared difference, in variances. Both masks are noisy.
    constexpr float surely_detail = 10;
    const int density = layer.format.density;
    const std::vector<float> traced = layer.values;
    std::vector<float> smooth(traced.size());
    parallel_for(traced.size(), [&](size_t index) {
        const FlatChart& chart = coarse.charts[fine.texels[index].chart];
        const vec2 coord = (vec2(fine.texels[index].coord) + 0.5F) / static_cast<float>(density);
        smooth[index] = filter_mask(chart.size, coord, [&](int x, int y) {
            return layer.coarse->floats[coarse.cell(chart, {x, y})];
        });
    });
    parallel_for(traced.size(), [&](size_t index) {
        const Texel& texel = fine.texels[index];
        const auto part_at = [&](int part) {
            return fine.neighbour(texel, ivec2(part % density, part / density) - ivec2(texel.coord) % density);
        };
        float difference = 0;
        float noise = 0;
        bool is_in_penumbra = false;
        for (int part = 0; part < density * density; ++part) {
            const int32_t other = part_at(part);
            if (other < 0) continue;
            if (noise == 0 && static_cast<size_t>(other) != index) return;  // The first part decides for all.
            difference += (traced[other] - smooth[other]) * (traced[other] - smooth[other]);
            noise += noise_scale * traced[other] * (1 - traced[other]) + rounding_noise;
            is_in_penumbra = is_in_penumbra || (traced[other] > 0 && traced[other] < 1);
        }
        if (!is_in_penumbra) return;
        const bool keeps_exact =
            is_steep(coarse, *layer.coarse, coarse.charts[texel.chart], ivec2(texel.coord) / density);
        const float detail = glm::smoothstep(surely_noise, surely_detail, difference / noise);
        for (int part = 0; part < density * density; ++part) {
            const int32_t other = part_at(part);
            if (other < 0 || (keeps_exact && (traced[other] == 0 || traced[other] == 1))) continue;
            layer.values[other] = glm::mix(smooth[other], traced[other], detail);
        }
    });
}

/// Once a grid is traced, only the charts of a model's own UVs still need their lists of triangles.
void forget_triangles(TexelGrid& grid) {
    for (size_t chart = 0; chart < grid.atlas.charts.size(); ++chart) {
        if (grid.atlas.charts[chart].own) continue;
        grid.atlas.charts[chart].triangles = std::vector<uint32_t>();
        grid.texels.triangles[chart] = std::vector<uint32_t>();
    }
}

/// Halves the density, by the means of four texels.
BakedLayer halved_tint(const BakedLayer& tint, size_t lightmap_width) {
    BakedLayer half{tint.name, tint.channels, tint.density / 2, {}, std::vector<uint8_t>(tint.bytes.size() / 4)};
    const size_t row = 3 * lightmap_width * half.density;
    parallel_for(half.bytes.size(), [&](size_t index) {
        const size_t first = index / row * 4 * row + index % row / 3 * 6 + index % 3;
        float sum = 0;
        for (const size_t source : {first, first + 3, first + 2 * row, first + 2 * row + 3})
            sum += linear_from_srgb(static_cast<float>(tint.bytes[source]) / UINT8_MAX);
        half.bytes[index] = tint_byte(sum / 4);
    });
    return half;
}

}  // namespace

std::optional<TexelGrid> subdivide_at_shadow_edges(const TexelGrid& grid, const BakedLayers& coarse, int detail,
                                                   Warnings& warnings, const ProgressScope& scope) {
    if (detail == 1) return {};
    const BakedLayer& mask = *find_layer(coarse, shadowmask_layer.name);
    const BakedLayer* tint = find_layer(coarse, shadowmask_tint_name).get();
    const std::vector<uint8_t> selected = select_edges(grid, mask, tint);
    const size_t edge_texels = std::ranges::count(selected, 1);
    const int density = choose_density(drawn_pages(grid.atlas), edge_texels, detail, warnings);
    if (density == 1 || edge_texels == 0) return {};
    const double area = density * density;
    require_mask_memory(area * static_cast<double>(edge_texels),
                        area * static_cast<double>(grid.atlas.pages.stored_cells()));
    return subdivide(grid, density, selected, scope);
}

BakedLayers bake_fine_shadowmask(TexelGrid fine_grid, const Atlas& coarse_atlas, const BakeLight& sun,
                                 const BakedLayers& coarse, int detail, const ProgressScope& scope) {
    const BakedLayer& mask = *find_layer(coarse, shadowmask_layer.name);
    const BakedLayer* tint = find_layer(coarse, shadowmask_tint_name).get();
    const int density = fine_grid.atlas.pages.size.x / coarse_atlas.pages.size.x;
    TexelGeometry fine{std::move(fine_grid)};
    fine.seams = find_seams(fine.grid, scope.part(0, 0.15));
    std::vector<DirectLight> direct = trace_direct_light(fine.grid, sun, scope.part(0.15, 0.7), edge_samples);
    TracedLayer layer = visibility_layer(fine_shadowmask_layer(density), direct);
    if (tint == nullptr) direct = std::vector<DirectLight>();  // The bake's memory is about to peak.
    layer.coarse = &mask;
    smooth_wide_penumbrae(coarse_atlas, fine.grid, layer);
    forget_triangles(fine.grid);
    release_free_memory();
    BakedLayers layers{std::make_shared<const BakedLayer>(finish_layer(fine, layer, scope.part(0.7, 1)))};
    if (tint == nullptr) return layers;

    layer = tint_layer(density, direct);
    layer.coarse = tint;
    BakedLayer fine_tint = finish_layer(fine, layer, scope.part(1, 1));
    constexpr size_t automatic_tint_cells = 12'000'000;  // 48 MB, as for the mask.
    while (detail == 0 && fine_tint.density > 1 && fine_tint.bytes.size() / 3 > automatic_tint_cells)
        fine_tint = halved_tint(fine_tint, coarse_atlas.pages.size.x);
    layers.push_back(std::make_shared<const BakedLayer>(std::move(fine_tint)));
    return layers;
}

}  // namespace gnomon::bake
