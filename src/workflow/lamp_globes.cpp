#include "workflow/lamp_globes.h"

#include <algorithm>

#include "core/parallel.h"
#include "core/significant_digits.h"
#include "scene/model/model.h"
#include "scene/motion/motion.h"
#include "trace/ray_scene.h"
#include "trace/sampling.h"

namespace gnomon {
namespace {

constexpr float largest_globe = 0.5F;  // Metres from the lamp. A larger shell may be a cupboard or a room.

/// A lamp in scene space, at time 0.
struct Bulb {
    Light* light;
    vec3 centre;
};

/// The opaque shadow casters that come near any of the lamps.
std::vector<Mesh> meshes_near(const Scene& scene, std::span<const Bulb> bulbs) {
    const auto matters = [&](const MeshInstance& instance) {
        const auto is_near = [&box = instance.bounds](const Bulb& bulb) {
            return glm::distance(bulb.centre, glm::clamp(bulb.centre, box.min, box.max)) < largest_globe;
        };
        return instance.casts_shadows && !scene.materials[instance.material].is_glass() &&
               std::ranges::any_of(bulbs, is_near);
    };
    std::vector<Mesh> meshes;
    for (const MeshInstance& instance : scene.static_instances) {
        if (matters(instance)) meshes.push_back(placed_static_mesh(scene, instance));
    }
    for (const MeshInstance& instance : scene.dynamic_instances) {
        if (!matters(instance)) continue;
        meshes.push_back(posed_mesh(*scene.meshes[instance.mesh].primitive, instance.pose));
        meshes.back().material = instance.material;
    }
    return meshes;
}

float farthest_corner(const RayScene& rays, const Hit& hit, const vec3& from) {
    const Mesh& mesh = rays.mesh(hit.mesh);
    const auto distance = [&](int corner) {
        return glm::distance(mesh.positions[mesh.triangles[hit.triangle][corner]], from);
    };
    return std::max({distance(0), distance(1), distance(2)});
}

/// The radius that takes in what stops a ray from the lamp. 0 if that is a wall, and none if the light gets out.
std::optional<float> shell_along(const RayScene& rays, const vec3& centre, const vec3& direction, float size) {
    constexpr float step = 1e-4F * largest_globe;
    constexpr float thickest = 1.25F;  // A shell's outer face, over its inner one.
    std::optional<float> radius;
    for (float start = 0, end = largest_globe; start < end; start += step) {
        const Hit hit = rays.closest_hit({centre + start * direction, direction, end - start}, RayKind::solid);
        if (!hit) break;
        start += hit.distance;
        const float corner = farthest_corner(rays, hit, centre);
        if (corner <= size) continue;
        if (corner > largest_globe) return radius.value_or(0);
        if (!radius) end = std::min(end, thickest * start);
        radius = std::max(radius.value_or(0), corner);
    }
    return radius;
}

/// The size that takes in the next shell round the lamp, if there is one. A wall or a ceiling may close a part of it.
std::optional<double> size_for_shell(const RayScene& rays, const vec3& centre, double size) {
    constexpr int count = 512, most_on_walls = 2 * count / 3;
    constexpr double margin = 1.1;  // For corners that no ray has found, and for the rounding.
    float radius = 0;
    int on_walls = 0;
    for (int index = 0; index < count; ++index) {
        const vec3 direction = sphere_direction(index, count);
        const std::optional<float> found = shell_along(rays, centre, direction, static_cast<float>(size));
        if (!found || rays.transmittance({centre, direction, largest_globe}) > 0) return {};
        radius = std::max(radius, *found);
        if (*found == 0 && ++on_walls > most_on_walls) return {};
    }
    return to_significant_digits(margin * radius, 2);
}

}  // namespace

void fit_lamps_to_globes(SceneDescription& description, const Scene& scene) {
    std::vector<Bulb> bulbs;
    for (Light& light : description.lights) {
        if (light.type == LightType::directional || !light.cast_shadows || light.names_size.is_set) continue;
        bulbs.push_back({&light, lights_at({light}, 0).front().position - scene.origin});
    }
    const std::vector<Mesh> meshes = meshes_near(scene, bulbs);
    if (meshes.empty()) return;
    const RayScene rays(mesh_pointers(meshes), scene.materials);
    parallel_for(bulbs.size(), [&](size_t index) {
        const Bulb& bulb = bulbs[index];
        // A bulb may stand inside a globe.
        while (const std::optional<double> size = size_for_shell(rays, bulb.centre, bulb.light->size)) {
            const auto is_inside = [&](const Camera& camera) {
                return glm::distance(camera.position - scene.origin, dvec3(bulb.centre)) < *size;
            };
            if (std::ranges::any_of(description.cameras, is_inside)) break;
            bulb.light->size = *size;
        }
    });
}

}  // namespace gnomon
