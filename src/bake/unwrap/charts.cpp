#include "bake/unwrap/charts.h"

#include <numeric>

#include "bake/unwrap/adjacency.h"
#include "bake/unwrap/raster.h"
#include "core/image.h"
#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

// Between a triangle's normal and its chart's. The projection then stretches no texel to twice its length.
constexpr float min_chart_cosine = 0.55F;

class ChartGrower {
public:
    ChartGrower(const Geometry& geometry, double texels_per_metre)
        : geometry_(geometry),
          texels_per_metre_(texels_per_metre),
          neighbours_(find_neighbours(geometry)),
          taken_(geometry.triangle_count()) {}

    /// Groups these triangles into charts by flood fill, taking the largest free triangle as each seed.
    std::vector<Chart> grow(const std::vector<uint32_t>& triangles) {
        std::vector<std::pair<float, uint32_t>> seeds;
        seeds.reserve(triangles.size());
        for (const uint32_t triangle : triangles) {
            taken_[triangle] = false;
            seeds.emplace_back(-geometry_.area(triangle), triangle);
        }
        std::sort(seeds.begin(), seeds.end());
        std::vector<Chart> charts;
        for (const auto& [area, seed] : seeds) {
            if (!taken_[seed]) charts.push_back(grow_from(seed));
        }
        return charts;
    }

private:
    Chart start_chart(uint32_t seed) const {
        const ModelPlacement& model = geometry_.scene().models[geometry_.mesh(seed).model];
        const vec3 normal = geometry_.normal(seed);
        return {.triangles = {seed},
                .normal = normal == vec3(0) ? vec3(0, 0, 1) : normal,
                .density = static_cast<float>(texels_per_metre_ * model.texel_scale),
                .bounce_only = !model.lightmap.empty()};
    }

    /// Lighting is discontinuous at a hard edge, so a chart crosses one only to take in a triangle much thinner than a
    /// texel.
    bool is_fine_detail(uint32_t triangle, float density) const {
        const auto [a, b, c] = geometry_.corners(triangle);
        const float longest = std::max({glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)});
        constexpr float max_height = 0.25F;  // In texels, over the longest edge.
        return 2 * geometry_.area(triangle) * density < max_height * longest;
    }

    Chart grow_from(uint32_t seed) {
        Chart chart = start_chart(seed);
        taken_[seed] = true;
        for (size_t next = 0; next < chart.triangles.size(); ++next) {
            for (const auto [triangle, smooth] : neighbours_[chart.triangles[next]]) {
                if (triangle < 0 || taken_[triangle]) continue;
                const float cosine = glm::dot(geometry_.normal(triangle), chart.normal);
                if (cosine < min_chart_cosine) continue;
                constexpr float coplanar_cosine = 0.99F;  // A hard edge of under 8 degrees does not show.
                if (!smooth && cosine < coplanar_cosine && !is_fine_detail(triangle, chart.density)) continue;
                taken_[triangle] = true;
                chart.triangles.push_back(triangle);
            }
        }
        return chart;
    }

    const Geometry& geometry_;
    double texels_per_metre_;
    std::vector<std::array<Neighbour, 3>> neighbours_;
    std::vector<bool> taken_;
};

/// Projects along the triangles' mean normal instead of the seed's, unless that leaves one of them too steep.
void centre_normal(const Geometry& geometry, Chart& chart) {
    dvec3 sum(0);
    for (const uint32_t triangle : chart.triangles) sum += geometry.area(triangle) * geometry.normal(triangle);
    if (sum == dvec3(0)) return;
    const vec3 mean(glm::normalize(sum));
    const auto suits = [&](uint32_t triangle) { return glm::dot(geometry.normal(triangle), mean) >= min_chart_cosine; };
    if (std::ranges::all_of(chart.triangles, suits)) chart.normal = mean;
}

/// Whether the height map has a step, steeper than the chart can slope, `distance` cells away.
bool is_beside_a_step(const Image<float>& heights, const ivec2& cell, float height, int distance) {
    constexpr float steepest = 1.6F;  // Just over the tangent that goes with min_chart_cosine.
    return std::ranges::any_of(four_sides, [&](const ivec2& side) {
        const ivec2 coord = glm::clamp(cell + distance * side, ivec2(0), heights.size() - 1);
        const float other = heights.at(coord.x, coord.y);
        return other != infinity && std::abs(other - height) > steepest * static_cast<float>(distance + 1);
    });
}

/// Removes and returns the triangles that the projection puts on top of or next to others at a different height, as on
/// a spiral ramp. It finds them by drawing the chart into a height map.
std::vector<uint32_t> evict_overlaps(const Geometry& geometry, Chart& chart) {
    constexpr size_t min_triangles = 4;  // Fewer cannot wind over themselves.
    if (chart.triangles.size() < min_triangles) return {};
    const Bounds bounds = chart_bounds(geometry, chart);
    constexpr float min_cells = 8;
    constexpr float max_cells = 1024;  // Bounds the memory for a huge chart.
    // The height map has two cells to a texel.
    const float cells = std::clamp(2 * bounds.diagonal() * chart.density, min_cells, max_cells);
    const mat3 grid_from_scene = glm::transpose(basis_around(chart.normal)) * (cells / bounds.diagonal());
    std::vector<Corners> projected;
    Bounds extent;
    for (const uint32_t triangle : chart.triangles) {
        for (vec3& corner : projected.emplace_back(geometry.corners(triangle))) {
            corner = grid_from_scene * (corner - bounds.min);
            extent.add(corner);
        }
    }
    constexpr float tolerance = 0.1F;  // In cells, like the next two.
    constexpr int one_texel = 2;
    constexpr int past_filter = 5;  // Just beyond the two texels that a bicubic filter reads.
    if (extent.size().z < tolerance) return {};

    Image<float> heights(ivec2(extent.size()) + 1, infinity);
    std::vector<uint32_t> kept;
    std::vector<uint32_t> evicted;
    for (size_t index = 0; index < projected.size(); ++index) {
        const Corners& corners = projected[index];
        const vec3 first = corners[0] - extent.min;
        const vec3 normal = grid_from_scene * geometry.normal(chart.triangles[index]);
        const FlatTriangle flat{vec2(first), vec2(corners[1] - extent.min), vec2(corners[2] - extent.min)};
        bool overlaps = false;
        for_each_texel(flat, 0, heights.size(), [&](int x, int y) {
            const float height = first.z - glm::dot(vec2(normal), vec2(x, y) + 0.5F - flat[0]) / normal.z;
            if (heights.at(x, y) == infinity) heights.at(x, y) = height;
            overlaps = overlaps || std::abs(heights.at(x, y) - height) > tolerance ||
                       is_beside_a_step(heights, {x, y}, height, one_texel) ||
                       is_beside_a_step(heights, {x, y}, height, past_filter);
        });
        (overlaps && index > 0 ? evicted : kept).push_back(chart.triangles[index]);
    }
    chart.triangles = std::move(kept);
    return evicted;
}

/// Along a Morton curve. Texels are traced in the charts' order, so their rays then find the BVH in the CPU's cache.
/// Large charts do that on their own, and stay in front.
std::vector<Chart> sorted_by_place(const Geometry& geometry, std::vector<Chart> charts) {
    constexpr int bits_per_axis = 21;
    constexpr double large_texels = 1024;
    const auto place_of = [&](const Chart& chart) { return centroid(geometry.corners(chart.triangles.front())); };
    Bounds bounds;
    for (const Chart& chart : charts) bounds.add(place_of(chart));
    const double scale = bounds.diagonal() > 0 ? ((1 << bits_per_axis) - 1.0) / bounds.diagonal() : 0;
    std::vector<std::pair<uint64_t, size_t>> codes(charts.size());
    for (size_t index = 0; index < charts.size(); ++index) {
        const Chart& chart = charts[index];
        codes[index].second = index;
        if (chart_area(geometry, chart) * chart.density * chart.density >= large_texels) continue;
        const uvec3 cell(scale * dvec3(place_of(chart) - bounds.min));
        for (int bit = 0; bit < 3 * bits_per_axis; ++bit)
            codes[index].first |= uint64_t{cell[bit % 3] >> bit / 3 & 1U} << bit;
    }
    std::ranges::sort(codes);
    std::vector<Chart> sorted;
    sorted.reserve(charts.size());
    for (const auto& [code, index] : codes) sorted.push_back(std::move(charts[index]));
    return sorted;
}

}  // namespace

std::vector<Chart> grow_charts(const Geometry& geometry, double texels_per_metre, const ProgressScope& scope) {
    ChartGrower grower(geometry, texels_per_metre);
    std::vector<uint32_t> unassigned(geometry.triangle_count());
    std::iota(unassigned.begin(), unassigned.end(), 0);
    std::vector<Chart> charts;
    while (!unassigned.empty()) {
        std::vector<Chart> grown = grower.grow(unassigned);
        std::vector<std::vector<uint32_t>> evicted(grown.size());
        scope.part(charts.empty() ? 0 : 1, 1).for_each(grown.size(), [&](size_t index) {
            centre_normal(geometry, grown[index]);
            evicted[index] = evict_overlaps(geometry, grown[index]);
        });
        unassigned.clear();
        for (const std::vector<uint32_t>& some : evicted) unassigned.insert(unassigned.end(), some.begin(), some.end());
        std::ranges::move(grown, std::back_inserter(charts));
    }
    return sorted_by_place(geometry, std::move(charts));
}

double chart_area(const Geometry& geometry, const Chart& chart) {
    double area = 0;
    for (const uint32_t triangle : chart.triangles) area += geometry.area(triangle);
    return area;
}

Bounds chart_bounds(const Geometry& geometry, const Chart& chart) {
    Bounds bounds;
    for (const uint32_t triangle : chart.triangles) {
        for (const vec3& corner : geometry.corners(triangle)) bounds.add(corner);
    }
    return bounds;
}

}  // namespace gnomon::bake
