// The order in which blended surfaces are drawn.
#pragma once

#include "render/scene/gpu_materials.h"
#include "render/scene/gpu_meshes.h"
#include "scene/viewpoint.h"

namespace gnomon {

struct BlendedCluster {
    const GpuMeshes* meshes = nullptr;
    const Cluster* cluster = nullptr;
};

/// What one call draws, with one material: whole clusters, or one triangle of each entry.
struct BlendedRun {
    const GpuMeshes* meshes = nullptr;
    ClusterList clusters;
    std::vector<uint32_t> first_indices;  // Empty for whole clusters.
};

/// From far to near, triangle by triangle. Foliage, whose opaque texels the depth buffer sorts, stays in whole
/// clusters.
std::vector<BlendedRun> blended_runs(std::vector<BlendedCluster> clusters, const GpuMaterials& materials,
                                     const Viewpoint& view);

}  // namespace gnomon
