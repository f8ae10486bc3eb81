#include "render/forward/forward_pass.h"

#include "render/forward/blended_order.h"

namespace gnomon {
namespace {

vec4 background(View view) {
    if (is_diagram(view)) return {0.02F, 0.022F, 0.028F, 1};
    return view == View::lightmap || view == View::shaded ? vec4(0, 0, 0, 1) : vec4(1);
}

void draw_opaque(const SurfaceJob& job, SurfacePrograms& programs) {
    const gl::PassTimer::Scope scope(job.context.timer, "forward");
    gl::apply(job.raster_state(job.target.framebuffer(), GL_EQUAL));
    gl::clear_color(background(job.frame.view));
    for (const VisibleClusters& visible : job.visible) {
        for_each_material(visible.opaque, [&](ClusterSpan run) {
            programs.use(*visible.meshes, run, false);
            visible.meshes->draw(run, visible.culled);
        });
    }
}

void draw_sky(const SurfaceJob& job) {
    const gl::PassTimer::Scope scope(job.context.timer, "sky");
    gl::apply(job.raster_state(job.target.framebuffer(), GL_EQUAL));
    const bool has_dome = job.frame.scene->sky_dome != nullptr;
    job.context.draw_whole_picture("forward/sky.frag", job.with_picture_macros({}).set("SKY_DOME", has_dome));
}

void draw_blended(const SurfaceJob& job, SurfacePrograms& programs) {
    if (job.visible[0].blended.empty() && job.visible[1].blended.empty()) return;
    const gl::PassTimer::Scope scope(job.context.timer, "blended");

    gl::RasterState state = job.raster_state(job.target.framebuffer(), GL_GEQUAL);
    for (const auto& [meshes, clusters, first_indices] :
         blended_runs(job.visible, job.scene.materials, job.frame.viewpoint)) {
        const Material& material = job.scene.materials[clusters.front()->material];
        const gl::Blend blend = material.is_glass() ? gl::Blend::filter : gl::Blend::over;
        if (std::exchange(state.blend, blend) != blend) gl::apply(state);
        programs.use(*meshes, clusters, true);
        first_indices.empty() ? meshes->draw(clusters) : meshes->draw_triangles(clusters, first_indices);
    }
}

}  // namespace

glsl::CameraUniforms camera_uniforms(const Frame& frame, size_t lamp_count) {
    const Viewpoint& view = frame.viewpoint;
    const dvec2 planes(view.far_plane, view.near_plane);
    const dvec2 ends = view.orthographic ? planes : 1.0 / planes;
    return {.forward = view.forward,
            .orthographic = view.orthographic ? 1 : 0,
            .right = view.right * view.half_size.x,
            .exposure = static_cast<float>(std::exp2(frame.render.exposure)),
            .up = view.up * view.half_size.y,
            .lamp_count = static_cast<int>(lamp_count),
            .eye = view.eye,
            .tiles_per_row = groups_for(frame.size.x, glsl::depth_block_size),
            .depth_line = {ends.y - ends.x, ends.x},
            .size = frame.size};
}

void draw_forward(const SurfaceJob& job) {
    SurfacePrograms programs(job, SurfacePass::shade);
    draw_opaque(job, programs);
    if (job.frame.view == View::shaded || shows_fog(job.frame.view)) draw_sky(job);
    draw_blended(job, programs);
}

}  // namespace gnomon
