// By the Gauss-Bonnet theorem, the corners round a hole's rim have a full turn more angle than those of a flat surface.
#include "scene/geometry/rims.h"

#include <map>

#include "core/disjoint_sets.h"

namespace gnomon {
namespace {

/// For each vertex, the radians by which its corners exceed a full turn or, on a border, half of one.
std::vector<float> excess_angles(std::span<const vec3> points, std::span<const uvec3> triangles) {
    std::vector<float> angles(points.size());
    std::vector<uint32_t> unpaired(points.size());  // Inside a surface, each neighbour comes twice and cancels.
    for (const uvec3& corners : triangles) {
        for (int i = 0; i < 3; ++i) {
            const uint32_t vertex = corners[i], next = corners[(i + 1) % 3], last = corners[(i + 2) % 3];
            const dvec3 first = points[next] - points[vertex], second = points[last] - points[vertex];
            angles[vertex] +=
                static_cast<float>(std::atan2(glm::length(glm::cross(first, second)), glm::dot(first, second)));
            unpaired[vertex] ^= next ^ last;
        }
    }
    for (size_t vertex = 0; vertex < points.size(); ++vertex) angles[vertex] -= unpaired[vertex] != 0 ? pi : 2 * pi;
    return angles;
}

}  // namespace

std::vector<Bounds> small_rims(std::span<const vec3> points, std::span<const uvec3> triangles) {
    constexpr float least_excess = 0.03F, most_of_a_turn = 5.2F;  // Radians.
    constexpr float longest_step = 4;                             // Along a rim, in its shortest edges.
    constexpr float least_surface = 30;                           // In the hole's widths.
    const std::vector<float> excess = excess_angles(points, triangles);
    const auto for_each_rim_edge = [&](const auto& visit) {
        for (const uvec3& corners : triangles) {
            for (int i = 0; i < 3; ++i) {
                const uint32_t from = corners[i], to = corners[(i + 1) % 3];
                if (std::min(excess[from], excess[to]) > least_excess)
                    visit(from, to, glm::distance(points[from], points[to]));
            }
        }
    };
    std::vector<float> shortest(points.size(), infinity);
    for_each_rim_edge([&](uint32_t from, uint32_t to, float length) {
        for (const uint32_t end : {from, to}) shortest[end] = std::min(shortest[end], length);
    });
    DisjointSets rims(points.size()), surfaces(points.size());
    for_each_rim_edge([&](uint32_t from, uint32_t to, float length) {
        if (length <= longest_step * std::min(shortest[from], shortest[to])) rims.join(from, to);
    });
    for (const uvec3& corners : triangles) {
        for (const uint32_t other : {corners.y, corners.z}) surfaces.join(corners.x, other);
    }
    std::vector<Bounds> surface_bounds(points.size());
    std::map<uint32_t, std::pair<Bounds, float>> found;  // With their excess.
    for (uint32_t vertex = 0; vertex < points.size(); ++vertex) {
        surface_bounds[surfaces.find(vertex)].add(points[vertex]);
        if (excess[vertex] <= least_excess) continue;
        auto& [bounds, sum] = found[rims.find(vertex)];
        bounds.add(points[vertex]);
        sum += excess[vertex];
    }
    std::vector<Bounds> holes;
    for (const auto& [vertex, rim] : found) {
        const float width = rim.first.diagonal();
        if (rim.second > most_of_a_turn && width > 0 &&
            surface_bounds[surfaces.find(vertex)].diagonal() > least_surface * width)
            holes.push_back(rim.first);
    }
    return holes;
}

}  // namespace gnomon
