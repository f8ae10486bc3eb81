#pragma once

#include "render/culling/depth_prepass.h"
#include "render/scene/gpu_lighting.h"
#include "render/shadows/shadow_plan.h"

namespace gnomon {

/// Shades the surfaces whose depth is drawn already, then the sky, then blended surfaces.
class ForwardPass {
public:
    struct Job {
        Toolkit& tools;
        const Frame& frame;
        GpuMaterials& materials;
        const GpuLighting& lighting;
        const Visibility& seen;
        const ShadowPlan& plan;
        const PictureTarget& target;
    };

    /// The shadow maps are bound already.
    void draw(const Job& job);

private:
    gl::Buffer camera_{"camera"};
    gl::Handle no_vertices_ = gl::make_vertex_array("sky");
};

}  // namespace gnomon
