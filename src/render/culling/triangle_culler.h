#pragma once

#include "render/scene/depth_pass.h"

namespace gnomon {

/// Finds the triangles that the camera's depth hides, in a compute pass. That pays on a software renderer, where
/// drawing a triangle costs many times as much as testing it.
class TriangleCuller {
public:
    /// Returns a copy of the meshes' indices, in which the clusters' hidden triangles have no area. The meshes are not
    /// instanced. It unbinds the framebuffer.
    const gl::Buffer& cull(const DepthPass& pass, const gl::Texture& depth, const GpuMeshes& meshes,
                           ClusterSpan clusters);

private:
    gl::Texture farthest_;
    gl::Buffer runs_{"runs of triangles"};
    gl::Buffer culled_{"culled indices"};
};

}  // namespace gnomon
