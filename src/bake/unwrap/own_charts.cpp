#include "bake/unwrap/own_charts.h"

#include <tuple>

#include "core/disjoint_sets.h"

namespace gnomon::bake {
namespace {

/// Groups triangles that meet at a corner with the same position and the same UV.
std::vector<std::vector<uint32_t>> find_uv_islands(const Geometry& geometry, const UvSquare& square) {
    std::vector<uint32_t> triangles;
    std::vector<std::pair<std::array<float, 5>, uint32_t>> corners;  // With their places in `triangles`.
    for (const int mesh : square.meshes) {
        for (uint32_t triangle = geometry.first_triangle(mesh); triangle < geometry.first_triangle(mesh + 1);
             ++triangle) {
            const Corners positions = geometry.corners(triangle);
            const FlatTriangle uvs = own_uvs_of(geometry, triangle);
            for (int corner = 0; corner < 3; ++corner) {
                const vec3& at = positions[corner];
                corners.push_back(
                    {{at.x, at.y, at.z, uvs[corner].x, uvs[corner].y}, static_cast<uint32_t>(triangles.size())});
            }
            triangles.push_back(triangle);
        }
    }
    std::sort(corners.begin(), corners.end());
    DisjointSets sets(triangles.size());
    for (size_t index = 1; index < corners.size(); ++index) {
        if (corners[index].first == corners[index - 1].first)
            sets.join(corners[index].second, corners[index - 1].second);
    }
    std::vector<std::vector<uint32_t>> islands(triangles.size());
    for (uint32_t index = 0; index < triangles.size(); ++index) islands[sets.find(index)].push_back(triangles[index]);
    std::erase_if(islands, [](const std::vector<uint32_t>& island) { return island.empty(); });
    return islands;
}

FlatChart chart_of_island(const Geometry& geometry, std::vector<uint32_t> island, const OwnGrid& grid) {
    FlatChart chart{{std::move(island)}};
    Bounds bounds;
    double texels = 0;
    for (const uint32_t triangle : chart.triangles) {
        const FlatTriangle flat = scaled(own_uvs_of(geometry, triangle), grid.side);
        for (const vec2& corner : flat) bounds.add(vec3(corner, 0));
        texels += 0.5 * std::abs(cross(flat[1] - flat[0], flat[2] - flat[0]));
    }
    chart.own = grid;
    std::tie(chart.own->origin, chart.size) = box_with_gutter(bounds);
    const vec3 origin(chart.own->origin, 0);
    chart.extent = {bounds.min - origin, bounds.max - origin};
    // An island without area in the UVs still has one texel.
    chart.density = std::max(static_cast<float>(std::sqrt(texels / chart_area(geometry, chart))),
                             1 / chart_bounds(geometry, chart).diagonal());
    trace_footprint(geometry, chart);
    return chart;
}

}  // namespace

std::pair<ivec2, ivec2> box_with_gutter(const Bounds& texels) {
    const ivec2 first = ivec2(glm::floor(texels.min)) - own_gutter;
    return {first, ivec2(glm::ceil(texels.max)) + own_gutter - first};
}

std::vector<FlatChart> make_own_charts(const Geometry& geometry, std::span<const UvSquare> squares) {
    std::vector<std::vector<FlatChart>> by_square(squares.size());
    parallel_for(squares.size(), [&](size_t square) {
        std::vector<std::vector<uint32_t>> islands = find_uv_islands(geometry, squares[square]);
        const OwnGrid grid{static_cast<int>(square), squares[square].side};
        by_square[square].resize(islands.size());
        parallel_for(islands.size(), [&](size_t island) {
            by_square[square][island] = chart_of_island(geometry, std::move(islands[island]), grid);
        });
    });
    std::vector<FlatChart> charts;
    for (std::vector<FlatChart>& some : by_square) std::ranges::move(some, std::back_inserter(charts));
    return charts;
}

}  // namespace gnomon::bake
