#pragma once

#include "render/scene/depth_pass.h"
#include "scene/viewpoint.h"

namespace gnomon {

/// With reversed depth, from 1 at the near plane to 0 at the far one, which suits a floating-point buffer.
Projection projection_of(const Viewpoint& viewpoint);

/// The inverse of that depth.
double view_depth_of(double stored, const Viewpoint& viewpoint);

/// The clusters whose bounds may lie in view.
ClusterList clusters_in_view(const GpuMeshes& meshes, const Viewpoint& viewpoint);

}  // namespace gnomon
