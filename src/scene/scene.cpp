#include "scene/scene.h"

#include "core/parallel.h"
#include "scene/model/model_instance.h"

namespace gnomon {
namespace {

Mesh placed_mesh(const Scene& scene, const MeshInstance& instance, const MeshPose& pose) {
    Mesh mesh = posed_mesh(*scene.meshes[instance.mesh].primitive, pose);
    mesh.name = instance.name;
    mesh.material = instance.material;
    mesh.model = instance.model;
    mesh.casts_shadows = instance.casts_shadows;
    return mesh;
}

}  // namespace

Mesh placed_static_mesh(const Scene& scene, const MeshInstance& instance) {
    Mesh mesh = placed_mesh(scene, instance, instance.pose);
    std::erase_if(mesh.triangles, [&](const uvec3& corners) {
        return !has_area(mesh.positions[corners[0]], mesh.positions[corners[1]], mesh.positions[corners[2]]);
    });
    return mesh;
}

std::vector<Mesh> placed_static_meshes(const Scene& scene) {
    std::vector<Mesh> meshes(scene.static_instances.size());
    parallel_for(meshes.size(),
                 [&](size_t index) { meshes[index] = placed_static_mesh(scene, scene.static_instances[index]); });
    return meshes;
}

std::vector<Mesh> dynamic_meshes_at(const Scene& scene, double time) {
    const std::vector<MeshPose> poses = dynamic_mesh_poses(scene.dynamic_models, time, scene.origin);
    std::vector<Mesh> meshes(poses.size());
    parallel_for(meshes.size(), [&](size_t index) {
        meshes[index] = placed_mesh(scene, scene.dynamic_instances[index], poses[index]);
    });
    return meshes;
}

}  // namespace gnomon
