#include "render/scene/dynamic_meshes.h"

#include <algorithm>
#include <map>

namespace gnomon {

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
    meshes.upload(std::move(data), GL_DYNAMIC_DRAW);
}

void DynamicMeshes::pose(const Scene& scene, double time, GpuMeshes& meshes) {
    const std::vector<DynamicPose> before = std::exchange(poses_, dynamic_poses_at(scene, time));
    const auto has_moved = [&](int index) {
        const DynamicPose &last = before[index], &now = poses_[index];
        return last.scene_from_mesh != now.scene_from_mesh || last.vertices.positions != now.vertices.positions ||
               last.vertices.colors != now.vertices.colors;
    };
    for (Cluster& cluster : local_clusters_)
        cluster.pose_version += before.empty() || has_moved(cluster.instance) ? 1 : 0;
    std::vector<Cluster> clusters = local_clusters_;
    for (Cluster& cluster : clusters) {
        const DynamicPose& pose = poses_[cluster.instance];
        auto& [first_vertex, vertices] = deforming_[cluster.instance];
        if (vertices.empty()) {
            transform_cluster(cluster, pose);
            continue;
        }
        cluster.mirrored = pose.mirrored;
        cluster.bounds = {};
        for (size_t i = 0; i < vertices.size(); ++i) {
            vertices[i].position = pose.vertices.positions[i];
            vertices[i].normal = pose.vertices.normals[i];
            if (!pose.vertices.tangents.empty()) vertices[i].tangent = packed_tangent(pose.vertices.tangents[i]);
            if (!pose.vertices.colors.empty()) vertices[i].color = packed_color(pose.vertices.colors[i]);
            cluster.bounds.add(vertices[i].position);
        }
        meshes.deform(first_vertex, vertices, pose.vertices.positions);
    }
    std::vector<InstanceTransform> transforms(poses_.size());
    std::ranges::transform(poses_, transforms.begin(), transform_of);
    meshes.place(std::move(transforms), std::move(clusters));
}

std::vector<Bounds> moved_casters(std::span<const Cluster> before, std::span<const Cluster> now) {
    std::vector<Bounds> moved;
    for (size_t index = 0; index < std::min(before.size(), now.size()); ++index) {
        if (now[index].casts_shadows && before[index].pose_version != now[index].pose_version)
            moved.insert(moved.end(), {before[index].bounds, now[index].bounds});
    }
    return moved;
}

}  // namespace gnomon
