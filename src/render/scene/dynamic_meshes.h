#pragma once

#include "render/scene/gpu_meshes.h"
#include "scene/motion/dynamic_poses.h"

namespace gnomon {

/// Keeps the dynamic instances' GpuMeshes posed. A rigid mesh is uploaded once for all its instances, and moving one
/// changes a matrix. Only skinned and morphed instances have vertices of their own, which are uploaded for each pose.
class DynamicMeshes {
public:
    void upload(const Scene& scene, GpuMeshes& meshes);
    void pose(const Scene& scene, double time, GpuMeshes& meshes);
    const std::vector<DynamicPose>& poses() const { return poses_; }

private:
    struct Deforming {
        size_t first_vertex = 0;
        std::vector<Vertex> vertices;
    };

    std::vector<DynamicPose> poses_;       // The last ones.
    std::vector<Cluster> local_clusters_;  // One for each instance, sorted by material, with bounds in mesh space.
    std::vector<Deforming> deforming_;     // By instance; no vertices for a rigid one.
};

/// The scene-space bounds, before and now, of each caster that has moved between two poses of the dynamic meshes.
std::vector<Bounds> moved_casters(std::span<const Cluster> before, std::span<const Cluster> now);

}  // namespace gnomon
