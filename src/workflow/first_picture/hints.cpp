#include "workflow/first_picture/hints.h"

#include "core/format.h"
#include "workflow/first_picture/shape.h"

namespace gnomon {
namespace {

/// The mean of the faces' normals, by area. It is zero for a closed surface, and points up for land.
dvec3 mean_normal(std::span<const Mesh* const> meshes) {
    dvec3 sum(0);
    double area = 0;
    for (const Mesh* mesh : meshes) {
        for (const uvec3& triangle : mesh->triangles) {
            const dvec3 corner = mesh->positions[triangle.x];
            const dvec3 normal =
                glm::cross(dvec3(mesh->positions[triangle.y]) - corner, dvec3(mesh->positions[triangle.z]) - corner);
            sum += normal;
            area += glm::length(normal);
        }
    }
    return area > 0 ? sum / area : sum;
}

bool looks_z_up(const Scene& scene, std::span<const Mesh* const> meshes) {
    const dvec3 size = scene.bounds.size();
    const dvec3 low = scene.origin + dvec3(scene.bounds.min) - scene.models.front().position;
    if (size.z < 0.02 * scene.bounds.diagonal()) return false;  // A flat card may stand as well as lie.
    const bool straddles_y = low.y < -0.25 * size.y && low.y + size.y > 0.25 * size.y;
    const bool stands_on_z = std::abs(low.z) < 0.01 * size.z && straddles_y;
    const bool is_land_facing_z = size.z < 0.5 * std::min(size.x, size.y) && mean_normal(meshes).z > 0.25;
    return stands_on_z || is_land_facing_z;
}

float guessed_units_per_metre(const Bounds& bounds, bool is_object) {
    constexpr float longest_object = 50;  // Metres.
    const vec3 size = bounds.size();
    const float longest = std::max({size.x, size.y, size.z});
    if (is_object) return longest > longest_object ? 100 : 1;
    const bool may_be_hills = size.y < 0.3F * longest;
    return may_be_hills ? 1 : units_per_metre(bounds);
}

}  // namespace

std::vector<Hint> hints_for(const Scene& scene, std::span<const Mesh* const> meshes, bool is_object) {
    const ModelPlacement& model = scene.models.front();
    const std::string name = to_utf8(model.file.filename());
    std::vector<Hint> hints;
    if (model.rotation == dvec3(0) && looks_z_up(scene, meshes)) {
        hints.push_back({name + " looks Z-up, and Gnomon has Y up", "Stand it up", "model.0.rotation=[-90,0,0]"});
    }
    const float units = guessed_units_per_metre(scene.bounds, is_object);
    if (model.scale == dvec3(1) && units > 1) {
        const vec3 size = scene.bounds.size();
        hints.push_back({fmt::format("{} measures {:.0f} x {:.0f} x {:.0f} m, so it may be in {}", name, size.x, size.y,
                                     size.z, units == 10 ? "decimetres" : "centimetres"),
                         "Scale to metres", fmt::format("model.0.scale={}", 1 / units)});
    }
    return hints;
}

}  // namespace gnomon
