#pragma once

#include "render/culling/depth_prepass.h"
#include "render/forward/surface_variant.h"
#include "render/lights/live_lights.h"
#include "render/scene/gpu_lighting.h"

namespace gnomon {

/// What the passes over a frame's visible surfaces share. The camera's, the lights' and the shadows' blocks are bound.
struct SurfaceJob {
    PassContext& context;
    gl::ProgramVariants<SurfaceVariant>& programs;
    const Frame& frame;
    GpuScene& scene;
    const GpuLighting& lighting;
    const LiveLights& lights;
    const VisibleSet& visible;
    const ShadowPlan& plan;
    PictureTarget& target;
    FogVariant fog;
    gl::Rectangle region;    // Of the picture. Nothing outside it is drawn.
    bool has_pages = false;  // Some surface reads one.
    bool has_occluders = false;

    gl::RasterState raster_state(GLuint framebuffer, GLenum depth_test) const {
        return {framebuffer, frame.size, region, depth_test, false};
    }
};

/// Picks the program and the state for each run of clusters, in one pass.
class SurfacePrograms {
public:
    SurfacePrograms(const SurfaceJob& job, SurfacePass pass);

    /// Whether shading the cluster can read a page.
    bool reads_pages(const GpuMeshes& meshes, const Cluster& cluster) const;

    /// The clusters share a material, as far as the pass reads it.
    void use(const GpuMeshes& meshes, ClusterSpan run, bool is_blended) const;

private:
    bool casts_dynamic_shadows() const;
    SurfaceVariant shadow_part(const GpuMeshes& meshes, bool is_blended) const;
    void add_shading(SurfaceVariant& variant, const GpuMeshes& meshes, ClusterSpan run) const;

    const SurfaceJob& job_;
    SurfacePass pass_;
    Projection projection_;
    ShadowVariant maps_;
};

}  // namespace gnomon
