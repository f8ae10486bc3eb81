#pragma once

#include "gl/raster_state.h"
#include "render/scene/gpu_meshes.h"
#include "render/uniforms.h"

namespace gnomon {

struct DepthPass;

/// Finds the triangles that a depth buffer hides, in compute passes. That pays on a software renderer, where drawing a
/// triangle costs many times as much as testing it.
class TriangleCuller {
public:
    static bool can_cull(const GpuMeshes& meshes);

    /// Takes in what has been drawn: the camera's depth, or a layer of a directional light's. `slack` is the depth by
    /// which a rasterised triangle may stray. It unbinds the framebuffer.
    void take_depth(const DepthPass& pass, const gl::Texture& depth, const gl::Rectangle& region, int layer,
                    float slack);

    /// Returns a copy of the meshes' indices, in which the clusters' hidden triangles have no area.
    const gl::Buffer& cull(const DepthPass& pass, const GpuMeshes& meshes, ClusterSpan clusters,
                           GpuMeshes::Stream stream);

private:
    gl::Texture farthest_;
    ivec3 size_{0};
    gl::Rectangle region_;
    float slack_ = 0;
    gl::Buffer runs_{"runs of triangles"};
    std::array<gl::Buffer, 2> culled_{gl::Buffer("culled indices"), gl::Buffer("culled depth indices")};
};

}  // namespace gnomon
