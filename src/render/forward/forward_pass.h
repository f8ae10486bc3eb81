#pragma once

#include "render/culling/depth_prepass.h"
#include "render/forward/surface_variant.h"
#include "render/lamps/lamps.h"
#include "render/scene/gpu_lighting.h"
#include "render/shadows/shadow_plan.h"

namespace gnomon {

/// Shades the opaque surfaces over the depth prepass, then the sky, then the blended surfaces.
class ForwardPass {
public:
    struct Job {
        PassContext& context;
        const Frame& frame;
        GpuMaterials& materials;
        CasterKinds casters;
        const GpuLighting& lighting;
        const Lamps& lamps;
        const VisibleSet& visible;
        const ShadowPlan& plan;
        const PictureTarget& target;
        FogVariant fog;
    };

    /// The shadow maps are bound already.
    void draw(const Job& job);

private:
    gl::ProgramVariants<SurfaceVariant> programs_;
    gl::Buffer camera_{"camera"};
    gl::Handle no_vertices_ = gl::make_vertex_array("sky");
};

}  // namespace gnomon
