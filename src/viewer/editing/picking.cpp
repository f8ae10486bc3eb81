#include "viewer/editing/picking.h"

#include <algorithm>

#include "scene/model/model_instance.h"
#include "trace/ray_scene.h"
#include "trace/surface_point.h"

namespace gnomon::viewer {
namespace {

bool passes_near(const Ray& ray, const Bounds& box) {
    constexpr float margin = 1.01F;  // For rounding.
    return glm::length(glm::cross(box.centre() - ray.origin, ray.direction)) <= margin * box.diagonal() / 2;
}

/// Only these go into a BVH, which then takes no time to build.
void keep_triangles_near(const Ray& ray, Mesh& mesh) {
    std::erase_if(mesh.triangles, [&](const uvec3& corners) {
        Bounds box;
        for (int corner = 0; corner < 3; ++corner) box.add(mesh.positions[corners[corner]]);
        return !passes_near(ray, box);
    });
}

std::vector<std::string> part_names_of(const Scene& scene, const MeshInstance& instance) {
    std::vector<std::string> names;
    for (const std::string& name :
         {scene.model_instances[instance.model]->model->nodes[instance.node].name,
          scene.meshes[instance.mesh].primitive->mesh.name, scene.materials[instance.material].name}) {
        if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return names;
}

}  // namespace

std::optional<PickedSurface> pick_surface(const Scene& scene, double time, const Line& ray) {
    const Ray local{vec3(ray.origin - scene.origin), vec3(ray.direction)};
    std::vector<Mesh> meshes = dynamic_meshes_at(scene, time);
    std::vector<const MeshInstance*> instances;
    for (const MeshInstance& instance : scene.dynamic_instances) instances.push_back(&instance);
    for (const MeshInstance& instance : scene.static_instances) {
        if (!passes_near(local, instance.bounds)) continue;
        meshes.push_back(placed_static_mesh(scene, instance));
        instances.push_back(&instance);
    }
    for (size_t index = 0; index < meshes.size(); ++index) {
        keep_triangles_near(local, meshes[index]);
        if (meshes[index].triangles.empty()) instances[index] = nullptr;
    }
    std::erase(instances, nullptr);
    std::erase_if(meshes, [](const Mesh& mesh) { return mesh.triangles.empty(); });
    if (meshes.empty()) return {};

    const Hit hit = RayScene(mesh_pointers(meshes), scene.materials).closest_hit(local, RayKind::camera);
    if (!hit) return {};
    const Mesh& mesh = meshes[hit.mesh];
    return PickedSurface{static_cast<size_t>(mesh.model), ray.at(hit.distance),
                         dvec3(surface_point(mesh, hit.triangle, hit.barycentric, hit.back).face_normal),
                         part_names_of(scene, *instances[hit.mesh])};
}

Bounds model_bounds(const Scene& scene, size_t model) {
    Bounds bounds;
    for (const auto* instances : {&scene.static_instances, &scene.dynamic_instances}) {
        for (const MeshInstance& instance : *instances) {
            if (static_cast<size_t>(instance.model) == model) bounds.add(instance.bounds);
        }
    }
    return bounds;
}

}  // namespace gnomon::viewer
