#include "bake/unwrap/budget.h"

#include <map>
#include <numeric>
#include <tuple>

namespace gnomon::bake {
namespace {

constexpr float patch_texels = 24;
// `squeeze` is a texel's size over its distance from detail. The gentlest loses no visible light. Past the hardest, the
// bands of one density would be mostly gutter, so all texels grow instead.
constexpr double gentlest_squeeze = 1.0 / 64;
constexpr double hardest_squeeze = 1.0 / 4;
constexpr int deepest_level = 24;

double texels_of(double area, double density) {
    const double side = std::sqrt(area) * density;
    return (side + 1) * (side + 1);
}

double best_density(const Chart& chart, double squeeze) {
    return chart.density / std::max(1.0, squeeze / hardest_squeeze);
}

/// How many times the best density is halved.
int level_at(const Chart& chart, float calm_distance, double squeeze) {
    const double texels = std::min(squeeze, hardest_squeeze) * calm_distance * best_density(chart, squeeze);
    return texels < 2 ? 0 : std::min(std::ilogb(texels), deepest_level);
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

Budget::Budget(const std::shared_ptr<const Scene>& scene, const ChartedGeometry& whole, const DetailField& detail,
               float longest_edge, int max_texels, const Stage& stage) {
    const float densest = std::ranges::max_element(whole.charts, {}, &Chart::density)->density;
    const float slope = std::min(1.0F, longest_edge * static_cast<float>(gentlest_squeeze) / 4);
    const EdgeTest too_long = [&](const vec3& middle, float length) {
        return length > patch_size_ && length > slope * detail.calm_distance(middle, any_facing);
    };
    const size_t most_added = 4096 + max_texels / 128;  // More would slow every frame.
    std::optional<ChartedGeometry> cut;
    for (patch_size_ = std::min(patch_texels, longest_edge) / densest; !cut; patch_size_ *= cut ? 1 : 2) {
        stage.progress.throw_if_cancelled();
        cut = cut_long_edges(scene, whole, too_long, most_added);
    }
    cut_ = std::move(*cut);
    patches_.resize(cut_.charts.size());
    stage.for_each(patches_.size(), [&](size_t index) { patches_[index] = make_patches(cut_.charts[index], detail); });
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
        const float distance = detail.calm_distance(box.centre(), facing_bits(chart.back ? -normal : normal));
        const double area = chart_area(geometry, part);
        patches.push_back({std::move(part.triangles), area, std::max(distance - box.diagonal() / 2, 0.0F)});
    }
    return patches;
}

double Budget::texels_at(double squeeze) const {
    double texels = 0;
    for (size_t index = 0; index < patches_.size(); ++index) {
        const Chart& chart = cut_.charts[index];
        std::array<double, deepest_level + 1> areas{};
        for (const Patch& patch : patches_[index]) areas[level_at(chart, patch.calm_distance, squeeze)] += patch.area;
        for (int level = 0; level <= deepest_level; ++level) {
            if (areas[level] > 0) texels += texels_of(areas[level], std::ldexp(best_density(chart, squeeze), -level));
        }
    }
    return texels;
}

ChartedGeometry Budget::thin_to(double texels) const {
    double too_gentle = gentlest_squeeze;
    double squeeze = texels_at(too_gentle) <= texels ? too_gentle : 1e9;
    while (squeeze > 1.02 * too_gentle) {
        const double middle = std::sqrt(too_gentle * squeeze);
        (texels_at(middle) <= texels ? squeeze : too_gentle) = middle;
    }
    ChartedGeometry thinned{cut_.geometry, {}, cut_.behind};
    for (size_t index = 0; index < patches_.size(); ++index) {
        const Chart& chart = cut_.charts[index];
        std::map<int, std::vector<uint32_t>> levels;
        for (const Patch& patch : patches_[index]) {
            std::vector<uint32_t>& triangles = levels[level_at(chart, patch.calm_distance, squeeze)];
            triangles.insert(triangles.end(), patch.triangles.begin(), patch.triangles.end());
        }
        for (auto& [level, triangles] : levels) {
            const auto density = static_cast<float>(std::ldexp(best_density(chart, squeeze), -level));
            thinned.charts.push_back({std::move(triangles), chart.normal, density, chart.back, chart.temporary});
        }
    }
    return thinned;
}

std::string describe_losses(const ChartedGeometry& asked, const ChartedGeometry& given) {
    constexpr size_t most_named = 3;
    const std::vector<double> before = texels_by_mesh(asked);
    const std::vector<double> after = texels_by_mesh(given);
    std::vector<size_t> losers(before.size());
    std::iota(losers.begin(), losers.end(), 0);
    std::ranges::stable_sort(losers, {}, [&](size_t mesh) { return after[mesh] - before[mesh]; });
    while (losers.size() > 1 && after[losers.back()] > 0.99 * before[losers.back()]) losers.pop_back();

    const Scene& scene = asked.geometry->scene();
    std::string text;
    for (const size_t index : std::span(losers).first(std::min(losers.size(), most_named))) {
        const MeshInstance& mesh = scene.static_instances[index];
        text += fmt::format("{}mesh \"{}\"", text.empty() ? "" : ", ", mesh.name);
        if (mesh.model < std::ssize(scene.models)) {
            const ModelPlacement& model = scene.models[mesh.model];
            text += " of " + (model.name.empty() ? to_utf8(model.file.filename()) : model.name);
        }
        text += fmt::format(" keeps {:.3g}% of its texels", 100 * after[index] / before[index]);
    }
    if (losers.size() > most_named) text += fmt::format(", and {} more lose some", losers.size() - most_named);
    return text;
}

}  // namespace gnomon::bake
