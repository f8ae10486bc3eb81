#include "render/scene/dynamic_meshes.h"

#include <algorithm>
#include <map>

#include "render/scene/box_maths.h"

namespace gnomon {
namespace {

/// From mesh space to scene space.
void transform_cluster(Cluster& cluster, const DynamicPose& pose) {
    const dmat3 linear(pose.scene_from_mesh);
    cluster.bounds = transformed_bounds(cluster.bounds, linear, pose.scene_from_mesh[3]);
    cluster.bulge *=
        static_cast<float>(std::max({glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])}));
    Slab& slab = cluster.slab;
    const vec3 turned = pose.normal_matrix * slab.normal;
    const vec3 normal = glm::length(turned) > 0 ? glm::normalize(turned) : vec3(0);
    slab = {normal, pose.scene_from_mesh * dvec4(slab.centre, 1),
            slab.half_thickness * std::abs(glm::dot(normal, mat3(linear) * slab.normal))};
}

bool has_moved(const DynamicPose& before, const DynamicPose& after) {
    return before.scene_from_mesh != after.scene_from_mesh || before.vertices.positions != after.vertices.positions;
}

}  // namespace

void DynamicMeshes::upload(const Scene& scene, GpuMeshes& meshes) {
    MeshData data;
    std::map<int, Cluster> rigid;  // By mesh.
    local_clusters_.clear();
    poses_.clear();
    deforming_.assign(scene.dynamic_instances.size(), {});
    for (int index = 0; index < std::ssize(scene.dynamic_instances); ++index) {
        const MeshInstance& instance = scene.dynamic_instances[index];
        Cluster cluster;
        if (instance.deforms) {
            const size_t first = data.vertices.size();
            cluster = append_whole_mesh(data, local_mesh(scene, instance));
            deforming_[index] = {first, {data.vertices.begin() + static_cast<ptrdiff_t>(first), data.vertices.end()}};
        } else {
            const auto [entry, is_new] = rigid.try_emplace(instance.mesh);
            if (is_new) entry->second = append_whole_mesh(data, local_mesh(scene, instance));
            cluster = entry->second;
        }
        cluster.instance = index;
        cluster.material = instance.material;
        cluster.casts_shadows = instance.casts_shadows;
        if (cluster.indices.count > 0) local_clusters_.push_back(cluster);
    }
    std::ranges::stable_sort(local_clusters_, {}, &Cluster::material);
    meshes.upload(std::move(data));
}

void DynamicMeshes::pose(const Scene& scene, double time, GpuMeshes& meshes) {
    const std::vector<DynamicPose> before = std::exchange(poses_, dynamic_poses_at(scene, time));
    for (Cluster& cluster : local_clusters_) {
        if (before.empty() || has_moved(before[cluster.instance], poses_[cluster.instance])) ++cluster.pose_version;
    }
    std::vector<Cluster> clusters = local_clusters_;
    for (Cluster& cluster : clusters) {
        const DynamicPose& pose = poses_[cluster.instance];
        cluster.mirrored = pose.mirrored;
        auto& [first_vertex, vertices] = deforming_[cluster.instance];
        if (vertices.empty()) {
            transform_cluster(cluster, pose);
            continue;
        }
        const float rest_size = cluster.bounds.diagonal();
        cluster.bounds = {};
        cluster.slab = {};
        for (size_t i = 0; i < vertices.size(); ++i) {
            vertices[i].position = pose.vertices.positions[i];
            vertices[i].normal = pose.vertices.normals[i];
            cluster.bounds.add(vertices[i].position);
        }
        // The pose may scale the mesh, and bend it further than at rest.
        cluster.bulge *= 2 * cluster.bounds.diagonal() / rest_size;
        meshes.deform(first_vertex, vertices, pose.vertices.positions);
    }
    std::vector<InstanceTransform> transforms;
    transforms.reserve(poses_.size());
    for (const DynamicPose& pose : poses_) {
        transforms.push_back({glm::mat3x4(glm::transpose(pose.scene_from_mesh)), pose.normal_matrix});
    }
    meshes.place(transforms, std::move(clusters));
}

}  // namespace gnomon
