#include "scene/geometry/simplify.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "scene/geometry/mesh_distance.h"
#include "scene/geometry/triangle_pieces.h"

namespace gnomon::test {
namespace {

struct WeldedMesh {
    std::vector<vec3> points;
    std::vector<uint32_t> indices;

    /// With `is_closed`, the last column is the first.
    void add_grid(ivec2 cells, bool is_closed, const std::function<vec3(vec2)>& surface) {
        const auto first = static_cast<uint32_t>(points.size());
        const int columns = cells.x + (is_closed ? 0 : 1);
        for (int index = 0; index < columns * (cells.y + 1); ++index)
            points.push_back(surface(vec2(index % columns, index / columns) / vec2(cells)));
        for (int cell = 0; cell < cells.x * cells.y; ++cell) {
            for (const ivec2 step : {ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 0), ivec2(1, 1), ivec2(0, 1)})
                indices.push_back(first + (cell / cells.x + step.y) * columns + (cell % cells.x + step.x) % columns);
        }
    }

    void model_twice() {
        const std::vector<uint32_t> front = indices;
        indices.insert(indices.end(), front.rbegin(), front.rend());
    }

    TriangleCorners triangle(std::span<const uint32_t> list, size_t first) const {
        return {points[list[first]], points[list[first + 1]], points[list[first + 2]]};
    }

    /// By sampling, so a little less than the true distance.
    double farthest_point(std::span<const uint32_t> from, std::span<const uint32_t> to) const {
        double farthest = 0;
        for (size_t first = 0; first < from.size(); first += 3) {
            const TriangleCorners source = triangle(from, first);
            for (const dvec3& weights : {dvec3(1, 0, 0), dvec3(0.5, 0.5, 0), dvec3(0, 0.5, 0.5), dvec3(1.0 / 3)}) {
                const dvec3 point = dmat3(source[0], source[1], source[2]) * weights;
                double nearest = infinity;
                for (size_t other = 0; other < to.size(); other += 3) {
                    const TriangleCorners target = triangle(to, other);
                    const dvec3 closest = dmat3(target[0], target[1], target[2]) * nearest_weights(target, point);
                    nearest = std::min(nearest, glm::distance(closest, point));
                }
                farthest = std::max(farthest, nearest);
            }
        }
        return farthest;
    }
};

TEST(MeshDistance, IsTheHeightOfATentAndTheDepthOfALostCorner) {
    const std::vector<vec3> points{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0.5F, 0.5F, 0.01F}};
    const std::vector<uint32_t> square{0, 1, 2, 0, 2, 3}, tent{0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4}, half{0, 1, 2};
    EXPECT_NEAR(mesh_distance(points, square, tent, 0, 1).value_or(0), 0.01125, 0.0013);
    EXPECT_NEAR(mesh_distance(points, square, half, 0, 1).value_or(0), 1.125 * std::sqrt(0.5), 0.09);
    EXPECT_FALSE(mesh_distance(points, half, square, 0, 0.5F));
}

TEST(SimplerMeshes, NeverStrayFartherThanTheySay) {
    std::mt19937 random(1);
    int versions = 0;
    for (int trial = 0; trial < 8; ++trial) {
        const float roughness = std::ldexp(1.0F, -4 - trial);
        const auto noise = [&] { return roughness * static_cast<float>(random() % 1000) / 1000; };
        WeldedMesh mesh;
        if (trial % 2 == 0) {
            mesh.add_grid({6, 6}, false, [&](vec2 uv) { return vec3(uv.x, uv.y * (1 + uv.x * uv.x), noise()); });
        } else {
            mesh.add_grid({9, 4}, true, [&](vec2 uv) {
                return vec3(std::sin(2 * pi * uv.x), std::cos(2 * pi * uv.x), 3 * uv.y + noise());
            });
        }
        if (trial % 4 < 2) mesh.model_twice();
        for (const SimplerMesh& simpler : simpler_meshes(mesh.points, mesh.indices, 4)) {
            ++versions;
            EXPECT_LT(simpler.indices.size(), mesh.indices.size());
            EXPECT_LE(mesh.farthest_point(mesh.indices, simpler.indices), simpler.error + 1e-6) << trial;
            EXPECT_LE(mesh.farthest_point(simpler.indices, mesh.indices), simpler.error + 1e-6) << trial;
        }
    }
    EXPECT_GE(versions, 8);
}

TEST(SimplerMeshes, KeepTheAreaOfWiresThinnerThanTheirError) {
    WeldedMesh mesh;
    mesh.add_grid({8, 8}, false, [](vec2 uv) { return vec3(uv, 0); });
    ASSERT_FALSE(simpler_meshes(mesh.points, mesh.indices, 4).empty());
    const size_t first_wire_index = mesh.points.size();
    mesh.add_grid({4, 6}, true, [](vec2 uv) {
        const float radius = 0.002F * std::sin(pi * uv.y) + 1e-5F;
        return vec3(0.5F + radius * std::sin(2 * pi * uv.x), uv.y, 0.1F + radius * std::cos(2 * pi * uv.x));
    });
    const auto wire_area = [&](std::span<const uint32_t> list) {
        double area = 0;
        for (size_t first = 0; first < list.size(); first += 3) {
            const TriangleCorners corners = mesh.triangle(list, first);
            if (list[first] >= first_wire_index)
                area += glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
        }
        return area;
    };
    for (const SimplerMesh& simpler : simpler_meshes(mesh.points, mesh.indices, 4))
        EXPECT_GE(wire_area(simpler.indices), 0.9 * wire_area(mesh.indices));
}

}  // namespace
}  // namespace gnomon::test
