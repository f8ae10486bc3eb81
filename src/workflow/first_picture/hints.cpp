#include "workflow/first_picture/hints.h"

#include "core/format.h"

namespace gnomon {
namespace {

/// Means over the faces, by area.
struct Facing {
    dvec3 normal{0};  // Zero for a closed surface, and up for land.
    dvec3 plumb{0};   // For each axis, the share that would be level or upright if that were up.
};

Facing facing_of(std::span<const Mesh* const> meshes) {
    constexpr double tolerance = 0.02;  // Radians.
    Facing sums;
    double area = 0;
    for (const Mesh* mesh : meshes) {
        for (const uvec3& triangle : mesh->triangles) {
            const dvec3 corner = mesh->positions[triangle.x];
            const dvec3 normal =
                glm::cross(dvec3(mesh->positions[triangle.y]) - corner, dvec3(mesh->positions[triangle.z]) - corner);
            const double length = glm::length(normal);
            for (int axis = 0; axis < 3; ++axis) {
                const double along = std::abs(normal[axis]);
                if (along < tolerance * length || along > std::cos(tolerance) * length) sums.plumb[axis] += length;
            }
            sums.normal += normal;
            area += length;
        }
    }
    return area > 0 ? Facing{sums.normal / area, sums.plumb / area} : sums;
}

/// The share of the plan that the vertices at a height span.
double contact(std::span<const Mesh* const> meshes, const Bounds& bounds, float height) {
    Bounds touching;
    for (const Mesh* mesh : meshes) {
        for (const vec3& position : mesh->positions) {
            if (std::abs(position.y - height) < 0.02F * bounds.size().y) touching.add(position);
        }
    }
    const vec3 share = touching.empty() ? vec3(0) : touching.size() / glm::max(bounds.size(), 1e-30F);
    return share.x * share.z;
}

bool looks_z_up(const Scene& scene, std::span<const Mesh* const> meshes) {
    const Bounds& bounds = scene.bounds;
    const dvec3 size = bounds.size();
    const dvec3 low = scene.origin + dvec3(bounds.min) - scene.models.front().position;
    if (size.z < 0.02 * bounds.diagonal()) return false;  // A flat card may stand as well as lie.
    const Facing facing = facing_of(meshes);
    const double contact_below = contact(meshes, bounds, bounds.min.y);
    const bool has_base_on_y = contact_below > contact(meshes, bounds, bounds.max.y) + 0.15;
    const bool starts_at_z_0 = std::abs(low.z) < 0.01 * size.z && std::abs(low.y) > 0.25 * size.y;
    const bool is_land_facing_z = size.z < 0.5 * std::min(size.x, size.y) && facing.normal.z > 0.25;
    // A building that is turned on its site is plumb about one axis only. A gabled roof is too, but has a floor.
    const bool is_plumb_on_z = facing.plumb.z > std::max(0.8, facing.plumb.y + 0.15) && contact_below < 0.3;
    const bool starts_at_y_0 = std::abs(low.y) < 0.02 * size.y;
    return is_land_facing_z || (!has_base_on_y && !starts_at_y_0 && (starts_at_z_0 || is_plumb_on_z));
}

float guessed_units_per_metre(const Bounds& bounds, const ModelShape& shape) {
    constexpr float longest_object = 50;  // Metres.
    const vec3 size = bounds.size();
    const float longest = std::max({size.x, size.y, size.z});
    if (shape.is_object) return longest > 100 * longest_object ? 1000 : longest > longest_object ? 100 : 1;
    const bool may_be_hills = size.y < 0.3F * longest && !shape.inside && shape.units_per_metre < 1000;
    return may_be_hills ? 1 : shape.units_per_metre;
}

}  // namespace

std::vector<Hint> hints_for(const Scene& scene, std::span<const Mesh* const> meshes, const ModelShape& shape) {
    const ModelPlacement& model = scene.models.front();
    const std::string name = to_utf8(model.file.filename());
    std::vector<Hint> hints;
    if (model.rotation == dvec3(0) && looks_z_up(scene, meshes)) {
        hints.push_back({name + " looks Z-up, and Gnomon has Y up", "Stand it up", "model.0.rotation=[-90,0,0]"});
    }
    const float units = guessed_units_per_metre(scene.bounds, shape);
    if (model.scale == dvec3(1) && units > 1) {
        const vec3 size = scene.bounds.size();
        hints.push_back(
            {fmt::format("{} measures {:.0f} x {:.0f} x {:.0f} m, so it may be in {}", name, size.x, size.y, size.z,
                         units == 10    ? "decimetres"
                         : units == 100 ? "centimetres"
                                        : "millimetres"),
             "Scale to metres", fmt::format("model.0.scale={}", 1 / units)});
    }
    return hints;
}

}  // namespace gnomon
