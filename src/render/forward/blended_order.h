// The order in which blended surfaces are drawn.
#pragma once

#include "render/culling/depth_prepass.h"

namespace gnomon {

/// What one call draws, with one material: whole clusters, or one triangle of each entry.
struct BlendedRun {
    const GpuMeshes* meshes = nullptr;
    ClusterList clusters;
    std::vector<uint32_t> first_indices;  // Empty for whole clusters.
};

/// From far to near, triangle by triangle. Foliage, whose opaque texels the depth buffer sorts, stays in whole
/// clusters.
std::vector<BlendedRun> blended_runs(const VisibleSet& visible, const GpuMaterials& materials, const Viewpoint& view);

}  // namespace gnomon
