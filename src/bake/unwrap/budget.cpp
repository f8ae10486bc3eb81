#include "bake/unwrap/budget.h"

#include <map>
#include <numeric>
#include <tuple>

namespace gnomon::bake {
namespace {

constexpr float patch_texels = 24;  // The side of the smallest area with its own density; smaller is mostly gutter.
// `coarsening` is a texel's size divided by its distance from the nearest detail. At the minimum no loss can be seen.
// Past the maximum, the bands of one density would be mostly gutter, so all texels grow instead.
constexpr double min_coarsening = 1.0 / 64;
constexpr double max_coarsening = 1.0 / 4;
constexpr int max_level = 24;  // Halvings of the density; a float's precision ends here.

/// The texels that a square of this area covers, with the partly covered ones along its edges.
double texels_of(double area, double density) {
    const double side = std::sqrt(area) * density;
    return (side + 1) * (side + 1);
}

/// The chart's density next to detail.
double best_density(const Chart& chart, double coarsening) {
    return chart.density / std::max(1.0, coarsening / max_coarsening);
}

/// How many times the best density is halved.
int level_at(const Chart& chart, float detail_distance, double coarsening) {
    const double texels = std::min(coarsening, max_coarsening) * detail_distance * best_density(chart, coarsening);
    return texels < 2 ? 0 : std::min(std::ilogb(texels), max_level);
}

std::vector<double> texels_by_mesh(const ChartedGeometry& charted) {
    const Geometry& geometry = *charted.geometry;
    std::vector<double> texels(geometry.mesh_count());
    for (const Chart& chart : charted.charts) {
        for (const uint32_t triangle : chart.triangles) {
            texels[geometry.mesh_index(triangle)] += double{geometry.area(triangle)} * chart.density * chart.density;
        }
    }
    return texels;
}

}  // namespace

double estimate_texels(const ChartedGeometry& charted) {
    double texels = 0;
    for (const Chart& chart : charted.charts) texels += texels_of(chart_area(*charted.geometry, chart), chart.density);
    return texels;
}

Budget::Budget(const ChartedGeometry& whole, const DetailField& detail, float longest_edge, int max_texels,
               const ProgressScope& scope) {
    const float densest = std::ranges::max_element(whole.charts, {}, &Chart::density)->density;
    // Keeps each piece well within a page, though its density is set by its nearest end.
    constexpr float page_margin = 4;
    const float slope = std::min(1.0F, longest_edge * static_cast<float>(min_coarsening) / page_margin);
    const EdgeTest too_long = [&](const vec3& middle, float length) {
        return length > patch_size_ && length > slope * detail.detail_distance(middle, any_facing);
    };
    // The added triangles are drawn in every frame, so their number is limited.
    constexpr size_t always_allowed = 4096;
    constexpr int texels_per_added_triangle = 128;
    const size_t max_added = always_allowed + max_texels / texels_per_added_triangle;
    std::optional<ChartedGeometry> cut;
    for (patch_size_ = std::min(patch_texels, longest_edge) / densest; !cut; patch_size_ *= cut ? 1 : 2) {
        scope.progress.throw_if_cancelled();
        cut = split_long_edges(whole, too_long, max_added);
    }
    cut_ = std::move(*cut);
    patches_.resize(cut_.charts.size());
    scope.for_each(patches_.size(), [&](size_t index) { patches_[index] = make_patches(cut_.charts[index], detail); });
}

std::vector<Budget::Patch> Budget::make_patches(const Chart& chart, const DetailField& detail) const {
    const Geometry& geometry = *cut_.geometry;
    const Bounds bounds = chart_bounds(geometry, chart);
    const float cell_size = bounds.diagonal() < 2 * patch_size_ ? infinity : patch_size_ / 2;
    std::map<std::tuple<float, float, float>, Chart> cells;
    for (const uint32_t triangle : chart.triangles) {
        const vec3 cell = glm::floor((centroid(geometry.corners(triangle)) - bounds.min) / cell_size);
        cells[{cell.x, cell.y, cell.z}].triangles.push_back(triangle);
    }
    std::vector<Patch> patches;
    for (auto& [cell, part] : cells) {
        const Bounds box = chart_bounds(geometry, part);
        const vec3& normal = geometry.normal(part.triangles.front());
        const float distance = detail.detail_distance(box.centre(), facing_bits(chart.back ? -normal : normal));
        const double area = chart_area(geometry, part);
        patches.push_back({std::move(part.triangles), area, std::max(distance - box.diagonal() / 2, 0.0F)});
    }
    return patches;
}

double Budget::texels_at(double coarsening) const {
    double texels = 0;
    for (size_t index = 0; index < patches_.size(); ++index) {
        const Chart& chart = cut_.charts[index];
        std::array<double, max_level + 1> areas{};
        for (const Patch& patch : patches_[index])
            areas[level_at(chart, patch.detail_distance, coarsening)] += patch.area;
        for (int level = 0; level <= max_level; ++level) {
            if (areas[level] > 0)
                texels += texels_of(areas[level], std::ldexp(best_density(chart, coarsening), -level));
        }
    }
    return texels;
}

ChartedGeometry Budget::reduce_to(double texels) const {
    double too_fine = min_coarsening;
    constexpr double surely_enough = 1e9;  // Leaves one texel to a chart.
    constexpr double tolerance = 1.02;     // Of the bisection, which works on the logarithm.
    double coarsening = texels_at(too_fine) <= texels ? too_fine : surely_enough;
    while (coarsening > tolerance * too_fine) {
        const double middle = std::sqrt(too_fine * coarsening);
        (texels_at(middle) <= texels ? coarsening : too_fine) = middle;
    }
    ChartedGeometry reduced{cut_.geometry, {}, cut_.back_side};
    for (size_t index = 0; index < patches_.size(); ++index) {
        const Chart& chart = cut_.charts[index];
        std::map<int, std::vector<uint32_t>> levels;
        for (const Patch& patch : patches_[index]) {
            std::vector<uint32_t>& triangles = levels[level_at(chart, patch.detail_distance, coarsening)];
            triangles.insert(triangles.end(), patch.triangles.begin(), patch.triangles.end());
        }
        for (auto& [level, triangles] : levels) {
            const auto density = static_cast<float>(std::ldexp(best_density(chart, coarsening), -level));
            reduced.charts.push_back({std::move(triangles), chart.normal, density, chart.back, chart.bounce_only});
        }
    }
    return reduced;
}

std::string describe_losses(const ChartedGeometry& asked, const ChartedGeometry& given) {
    constexpr size_t max_named = 3;
    const std::vector<double> before = texels_by_mesh(asked);
    const std::vector<double> after = texels_by_mesh(given);
    std::vector<size_t> losers(before.size());
    std::iota(losers.begin(), losers.end(), 0);
    std::ranges::stable_sort(losers, {}, [&](size_t mesh) { return after[mesh] - before[mesh]; });
    constexpr double unharmed = 0.99;  // Meshes that keep this share are not mentioned.
    while (losers.size() > 1 && after[losers.back()] > unharmed * before[losers.back()]) losers.pop_back();

    const Scene& scene = asked.geometry->scene();
    std::string text;
    for (const size_t index : std::span(losers).first(std::min(losers.size(), max_named))) {
        const MeshInstance& mesh = scene.static_instances[index];
        text += fmt::format("{}mesh \"{}\"", text.empty() ? "" : ", ", mesh.name);
        const ModelPlacement& model = scene.models[mesh.model];
        text += " of " + (model.name.empty() ? to_utf8(model.file.filename()) : model.name);
        text += fmt::format(" keeps {:.3g}% of its texels", 100 * after[index] / before[index]);
    }
    if (losers.size() > max_named) text += fmt::format(", and {} more lose some", losers.size() - max_named);
    return text;
}

}  // namespace gnomon::bake
