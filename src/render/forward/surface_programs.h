#pragma once

#include "render/culling/depth_prepass.h"
#include "render/fog/fog.h"
#include "render/lights/live_lights.h"
#include "render/scene/gpu_lighting.h"

namespace gnomon {

/// What the passes over a frame's visible surfaces share. The camera's, the lights' and the shadows' blocks are bound.
struct SurfaceJob {
    PassContext& context;
    const Frame& frame;
    GpuScene& scene;
    const GpuLighting& lighting;
    const LiveLights& lights;
    const VisibleSet& visible;
    const ShadowPlan& plan;
    PictureTarget& target;
    const Fog& fog;
    gl::Rectangle region;    // Of the picture. Nothing outside it is drawn.
    bool has_pages = false;  // Some surface reads one.
    bool has_occluders = false;

    gl::RasterState raster_state(GLuint framebuffer, GLenum depth_test) const {
        return {framebuffer, frame.size, region, depth_test, false};
    }

    /// Whether shading the cluster can read a page.
    bool reads_pages(const GpuMeshes& meshes, const Cluster& cluster) const;

    /// The macros that the sky shares with the surfaces.
    gl::Defines with_picture_macros(gl::Defines defines) const;
};

/// What a pass over the surfaces does. Marking asks for pages: see src/render/pages/page_marking.h.
enum class SurfacePass { shade, mark };

/// Picks the program and the state for each run of clusters, in one pass.
class SurfacePrograms {
public:
    SurfacePrograms(const SurfaceJob& job, SurfacePass pass);

    /// The clusters share a material, as far as the pass reads it.
    void use(const GpuMeshes& meshes, ClusterSpan run, bool is_blended);

private:
    const SurfaceJob& job_;
    bool shades_;
    Projection projection_;
    gl::ProgramVariants programs_;
};

}  // namespace gnomon
