#include "scene/motion/dynamic_poses.h"

#include <algorithm>

#include "core/parallel.h"
#include "scene/model/model_instance.h"

namespace gnomon {
namespace {

/// Infinite if any element is NaN.
double largest_element(const dmat4& matrix) {
    double largest = 0;
    for (int index = 0; index < 16; ++index) {
        const double size = std::abs(matrix[index / 4][index % 4]);
        largest = std::isnan(size) ? infinity : std::max(largest, size);
    }
    return largest;
}

}  // namespace

DynamicPose rigid_pose(const SharedMesh& mesh, const MeshPose& pose) {
    const dmat4 scene_from_local = glm::translate(pose.scene_from_mesh, mesh.centre);
    // Loading only samples an animation, so a pose may still overflow a float. The mesh then collapses to a point.
    if (largest_element(scene_from_local) > std::numeric_limits<float>::max()) {
        return {.scene_from_mesh = dmat4(dmat3(0))};
    }
    // The cofactors grow with the square of the scale, and would leave a float's range long before the matrix does.
    const dmat3 for_normals = normal_matrix(dmat3(scene_from_local));
    dmat4 padded(for_normals);
    padded[3][3] = 0;
    const double largest = largest_element(padded);
    return {.scene_from_mesh = scene_from_local,
            .normal_matrix = largest > 0 ? mat3(for_normals / largest) : mat3(1),
            .mirrored = mirrors(scene_from_local)};
}

Mesh local_mesh(const Scene& scene, const MeshInstance& instance) {
    const SharedMesh& shared = scene.meshes[instance.mesh];
    Mesh mesh = shared.primitive->mesh;
    mesh.name = instance.name;
    mesh.material = instance.material;
    mesh.model = instance.model;
    mesh.casts_shadows = instance.casts_shadows;
    if (!mesh.colors.empty() && !instance.pose.morph_weights.empty())
        mesh.colors = posed_mesh(*shared.primitive, instance.pose).colors;
    mesh.positions.resize(shared.primitive->positions.size());
    std::ranges::transform(shared.primitive->positions, mesh.positions.begin(),
                           [&](const dvec3& position) { return vec3(position - shared.centre); });
    return mesh;
}

std::vector<DynamicPose> dynamic_poses_at(const Scene& scene, double time) {
    const std::vector<MeshPose> mesh_poses = dynamic_mesh_poses(scene.dynamic_models, time, scene.origin);
    std::vector<DynamicPose> poses(mesh_poses.size());
    parallel_for(poses.size(), [&](size_t index) {
        const MeshInstance& instance = scene.dynamic_instances[index];
        const SharedMesh& shared = scene.meshes[instance.mesh];
        const MeshPose& pose = mesh_poses[index];
        if (instance.deforms) {
            poses[index] = {.mirrored = mirrors(pose.scene_from_mesh),
                            .vertices = posed_vertices(*shared.primitive, pose)};
        } else {
            poses[index] = rigid_pose(shared, pose);
        }
    });
    return poses;
}

}  // namespace gnomon
