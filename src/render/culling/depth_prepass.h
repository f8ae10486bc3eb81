#pragma once

#include "render/picture_target.h"
#include "render/scene/depth_pass.h"

namespace gnomon {

/// With reversed depth, from 1 at the near plane to 0 at the far one, which suits a floating-point buffer.
Projection projection_of(const Viewpoint& viewpoint);

/// The static or the dynamic clusters that a frame has to shade.
struct VisibleClusters {
    const GpuMeshes* meshes = nullptr;
    ClusterList opaque;
    ClusterList blended;
    const gl::Buffer* culled = nullptr;  // Of the opaque ones, with occlusion culling.
};

/// The static ones, then the dynamic ones.
using VisibleSet = std::array<VisibleClusters, 2>;

/// Draws the camera's depth, so that the forward pass shades each pixel once, and finds the visible clusters.
class DepthPrepass {
public:
    /// Keeps the last frame's depth if it is the same, and the target still has it. Returns whether it has drawn.
    bool update(PassContext& context, const Frame& frame, GpuScene& scene, const PictureTarget& target,
                bool is_new_target);

    VisibleSet visible;

private:
    using Versions = std::array<int, 3>;  // Of the static meshes, the dynamic ones and the shaders.
    std::tuple<Viewpoint, View, Culling, Versions> inputs_;
    TriangleCuller culler_;
};

}  // namespace gnomon
