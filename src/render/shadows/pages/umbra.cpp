#include "render/shadows/pages/umbra.h"

#include <algorithm>
#include <map>
#include <queue>

#include "core/parallel.h"
#include "render/scene/box_maths.h"
#include "render/shadows/pages/coverage.h"

namespace gnomon {
namespace {

// Columns that are remembered, before all are forgotten. It is several pictures' worth.
constexpr size_t most_columns = 1 << 17;

// Columns along a side of the groups that share a list of occluders.
constexpr int group_side = 8;

// Texels. The pages may draw another level of detail, and they round their depth.
constexpr double depth_slack = 2;

Page column_of(Page page) {
    page.z = 0;
    return page;
}

bool overlap_across(const Bounds& a, const Bounds& b) {
    return a.min.x <= b.max.x && a.max.x >= b.min.x && a.min.y <= b.max.y && a.max.y >= b.min.y;
}

/// A cluster that is opaque, has no cut-outs and is made of large triangles. All of it is in light space.
struct Occluder {
    const Cluster* cluster;
    Bounds bounds;
    std::vector<Triangle> triangles;
    std::vector<Bounds> triangle_bounds;
};

/// From near to far, and without their triangles.
std::vector<Occluder> find_occluders(const GpuScene& scene, const PageGrid& grid, double texel, const Bounds& region) {
    // Smaller triangles cost more to draw than they are likely to hide.
    constexpr double least_texels_per_index = 64;
    std::vector<Occluder> occluders;
    for (const Cluster& cluster : scene.statics.clusters()) {
        const Material& material = scene.materials[cluster.material];
        if (!cluster.casts_shadows || !shadow_opacity(material).is_solid() || material.is_glass()) continue;
        const Bounds box = transformed_bounds(cluster.bounds, grid.light_from_scene);
        const double texels = box.size().x / texel * box.size().y / texel;
        if (texels >= least_texels_per_index * cluster.indices.count && overlap_across(box, region))
            occluders.push_back({&cluster, box});
    }
    std::ranges::stable_sort(occluders, {}, [](const Occluder& occluder) { return occluder.bounds.min.z; });
    return occluders;
}

/// No less than the greatest depth of the triangle's part within the square.
float farthest_within(const Triangle& triangle, const Bounds& bounds, const Bounds& square) {
    const dvec3 normal = glm::cross(dvec3(triangle[1] - triangle[0]), dvec3(triangle[2] - triangle[0]));
    if (normal.z == 0) return bounds.max.z;
    const dvec2 gradient = -dvec2(normal) / normal.z;
    const dvec2 low = glm::max(bounds.min, square.min) - triangle[0];
    const dvec2 high = glm::min(bounds.max, square.max) - triangle[0];
    const dvec2 rise = glm::max(gradient * low, gradient * high);
    return static_cast<float>(std::min<double>(triangle[0].z + rise.x + rise.y, bounds.max.z));
}

/// Draws the triangles in the order in which they end, until they cover the square. The occluders are from near to far.
float depth_that_covers(const Bounds& square, int side, std::span<const Occluder* const> occluders) {
    using Entry = std::pair<float, const Triangle*>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> waiting;
    Coverage coverage(side);
    const double texels_per_metre = static_cast<double>(side) / square.size().x;
    auto next = occluders.begin();
    while (true) {
        for (; next != occluders.end() && (waiting.empty() || (*next)->bounds.min.z < waiting.top().first); ++next) {
            const Occluder& occluder = **next;
            if (!overlap_across(occluder.bounds, square)) continue;
            for (size_t i = 0; i < occluder.triangles.size(); ++i) {
                const Bounds& bounds = occluder.triangle_bounds[i];
                if (overlap_across(bounds, square))
                    waiting.emplace(farthest_within(occluder.triangles[i], bounds, square), &occluder.triangles[i]);
            }
        }
        if (waiting.empty()) return infinity;
        const auto [depth, triangle] = waiting.top();
        waiting.pop();
        std::array<dvec2, 3> corners{};
        for (size_t i = 0; i < 3; ++i) corners[i] = (dvec2((*triangle)[i]) - dvec2(square.min)) * texels_per_metre;
        coverage.add(corners);
        if (coverage.is_full()) return depth;
    }
}

}  // namespace

std::vector<Page> Umbra::outside(const GpuScene& scene, const PageGrid& grid, const LightSpace& light,
                                 std::span<const Page> pages) {
    // Pages of raw depth are too deep to lie behind anything.
    if (grid.format.holds_raw_depth()) return {pages.begin(), pages.end()};

    const Inputs inputs{grid, grid.format.technique->soft ? light.widest_penumbra : 0, scene.statics.version()};
    if (inputs != inputs_ || light_ends_.size() > most_columns) light_ends_.clear();
    inputs_ = inputs;

    std::map<int, std::vector<Page>> unknown;  // By level.
    for (const Page& page : pages) {
        if (!page.dynamic_only && light_ends_.try_emplace(column_of(page), infinity).second)
            unknown[page.level].push_back(column_of(page));
    }
    for (const auto& [level, columns] : unknown) survey(scene, level, columns);

    std::vector<Page> kept;
    std::ranges::copy_if(pages, std::back_inserter(kept), [&](const Page& page) {
        return page.dynamic_only ||
               light_ends_.at(column_of(page)) + depth_slack * grid.texel_size(page.level) >= grid.box_near_z(page);
    });
    return kept;
}

void Umbra::survey(const GpuScene& scene, int level, std::span<const Page> columns) {
    const PageGrid& grid = inputs_->grid;
    const double texel = grid.texel_size(level);
    // A hole this many texels outside a column can light it. Two of them allow for the gaps in the coverage.
    const double reach = std::ceil(grid.format.margin() + 2 + inputs_->penumbra / texel);
    const double side = grid.uniforms.stride + 2 * reach;
    if (side > Coverage::widest) return;
    const auto square_of = [&](const Page& column) {
        const Bounds box = grid.receivers_of(column);
        return Bounds{dvec3(box.min) - reach * texel, dvec3(box.max) + reach * texel};
    };

    struct Group {
        Bounds region;
        std::vector<const Occluder*> occluders;
    };
    std::map<std::pair<int, int>, Group> groups;
    const auto key_of = [](const Page& column) { return std::pair(column.x / group_side, column.y / group_side); };
    Bounds region;
    for (const Page& column : columns) {
        groups[key_of(column)].region.add(square_of(column));
        region.add(square_of(column));
    }
    std::vector<Occluder> occluders = find_occluders(scene, grid, texel, region);
    parallel_for(occluders.size(), [&](size_t index) {
        Occluder& occluder = occluders[index];
        const auto is_under = [&](const auto& group) { return overlap_across(occluder.bounds, group.second.region); };
        if (std::ranges::none_of(groups, is_under)) return;
        const auto tolerance = static_cast<float>(caster_tolerance * texel);
        scene.statics.for_each_triangle(*occluder.cluster, tolerance, [&](Triangle triangle) {
            Bounds& bounds = occluder.triangle_bounds.emplace_back();
            for (vec3& corner : triangle) bounds.add(corner = grid.light_from_scene * dvec3(corner));
            occluder.triangles.push_back(triangle);
        });
    });
    for (auto& [key, group] : groups) {
        for (const Occluder& occluder : occluders) {
            if (overlap_across(occluder.bounds, group.region)) group.occluders.push_back(&occluder);
        }
    }
    parallel_for(columns.size(), [&](size_t index) {
        const Page& column = columns[index];
        light_ends_.at(column) =
            depth_that_covers(square_of(column), static_cast<int>(side), groups.at(key_of(column)).occluders);
    });
}

}  // namespace gnomon
