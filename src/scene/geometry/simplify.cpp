#include "scene/geometry/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/disjoint_sets.h"
#include "scene/geometry/mesh_distance.h"

namespace gnomon {
namespace {

// The errors to aim for, as shares of the mesh's size.
constexpr std::array aimed_errors{1e-3F, 3e-3F, 1e-2F, 3e-2F};
constexpr double most_kept = 0.85;  // A version that keeps more of the last one's triangles is not worth its memory.

/// Casters have no front or back. A simplifier takes a sheet that is modelled twice for a solid with no border.
std::vector<uint32_t> without_copies(std::span<const uint32_t> indices) {
    std::set<std::array<uint32_t, 3>> seen;
    std::vector<uint32_t> single;
    for (size_t first = 0; first < indices.size(); first += 3) {
        std::array corners{indices[first], indices[first + 1], indices[first + 2]};
        std::ranges::sort(corners);
        if (seen.insert(corners).second) std::ranges::copy(indices.subspan(first, 3), std::back_inserter(single));
    }
    return single;
}

/// Each part's area, at the index of the vertex that names it.
std::vector<float> areas_of_parts(std::span<const vec3> positions, std::span<const uint32_t> indices,
                                  DisjointSets& parts) {
    std::vector<float> areas(positions.size());
    for (size_t first = 0; first < indices.size(); first += 3) {
        const vec3& corner = positions[indices[first]];
        areas[parts.find(indices[first])] +=
            glm::length(glm::cross(positions[indices[first + 1]] - corner, positions[indices[first + 2]] - corner));
    }
    return areas;
}

}  // namespace

std::vector<SimplerMesh> simpler_meshes(std::span<const vec3> positions, std::span<const uint32_t> indices,
                                        size_t most) {
    // In a unit box, so that no product overflows or vanishes.
    Bounds bounds;
    for (const vec3& position : positions) bounds.add(position);
    const float size = std::max({bounds.size().x, bounds.size().y, bounds.size().z});
    if (!(size > 0)) return {};
    std::vector<vec3> points;
    for (const vec3& position : positions) points.push_back((position - bounds.min) / size);

    const std::vector<uint32_t> whole = without_copies(indices);
    DisjointSets parts(points.size());
    for (size_t i = 0; i < whole.size(); ++i) parts.join(whole[i], whole[i - i % 3]);
    const std::vector<float> areas = areas_of_parts(points, whole, parts);

    std::vector<SimplerMesh> versions;
    const auto is_worth_keeping = [&](size_t count) {
        const size_t last = versions.empty() ? indices.size() : versions.back().indices.size();
        return count > 0 && static_cast<double>(count) <= most_kept * static_cast<double>(last) &&
               versions.size() < most;
    };
    for (const float aim : aimed_errors) {
        std::vector<uint32_t> fewer(whole.size());
        float estimate = 0;
        fewer.resize(meshopt_simplify(fewer.data(), whole.data(), whole.size(), &points.front().x, points.size(),
                                      sizeof(vec3), 0, aim, meshopt_SimplifyLockBorder, &estimate));
        if (!is_worth_keeping(fewer.size())) continue;
        const auto is_alike = [](float simpler, float full) { return std::abs(simpler - full) <= 0.1F * full; };
        if (!std::ranges::equal(areas_of_parts(points, without_copies(fewer), parts), areas, is_alike)) continue;
        // The estimate is a distance from planes, which is zero while a flat shape shrinks.
        constexpr float most_over_aim = 4;
        if (const std::optional<float> error = mesh_distance(points, whole, fewer, estimate, most_over_aim * aim))
            versions.push_back({std::move(fewer), *error * size});
    }
    if (versions.empty() && is_worth_keeping(whole.size())) versions.push_back({whole, 0});
    return versions;
}

}  // namespace gnomon
