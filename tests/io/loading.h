#pragma once

#include <gmock/gmock.h>

#include "io/load_scene.h"
#include "scene/scene.h"
#include "support/folders.h"

namespace gnomon::test {

/// Loads models from files that a test writes.
class Loading : public testing::Test {
protected:
    std::shared_ptr<const Scene> load(std::string_view name, std::string_view content, ModelPlacement placement = {}) {
        placement.file = folder.write(name, content);
        return load_scene({&placement, 1}, warnings);
    }

    /// The message that loading ends in.
    std::string refusal(std::string_view name, std::string_view content, const ModelPlacement& placement = {}) {
        try {
            load(name, content, placement);
        } catch (const Error& error) {
            return error.what();
        }
        return "it loaded";
    }

    TempFolder folder;
    Warnings warnings;
};

/// Of a mesh's triangles in a row, in world space.
inline std::vector<dvec3> corners_of(const Scene& scene, const Mesh& mesh) {
    std::vector<dvec3> corners;
    for (const uvec3& triangle : mesh.triangles) {
        for (int corner = 0; corner < 3; ++corner)
            corners.push_back(scene.origin + dvec3(mesh.positions[triangle[corner]]));
    }
    return corners;
}

/// Along the normal, as long as the area is large.
inline vec3 area_of(const Mesh& mesh, const uvec3& triangle) {
    const std::vector<vec3>& p = mesh.positions;
    return 0.5F * glm::cross(p[triangle.y] - p[triangle.x], p[triangle.z] - p[triangle.x]);
}

inline testing::Matcher<dvec3> is_at(double x, double y, double z, double tolerance = 1e-5) {
    const auto coordinates = [](const dvec3& point) { return std::vector{point.x, point.y, point.z}; };
    return testing::ResultOf(coordinates, testing::Pointwise(testing::DoubleNear(tolerance), std::vector{x, y, z}));
}

}  // namespace gnomon::test
