#include "render/forward/forward_pass.h"

#include "gl/work.h"
#include "render/culling/depth_blocks.h"
#include "render/forward/blended_order.h"
#include "settings/settings_table.h"

namespace gnomon {
namespace {

vec4 background(View view) {
    if (is_diagram(view)) return {0.02F, 0.022F, 0.028F, 1};
    return view == View::lightmap || view == View::shaded ? vec4(0, 0, 0, 1) : vec4(1);
}

void draw_opaque(const SurfaceJob& job, const SurfacePrograms& programs) {
    const gl::PassTimer::Scope scope(job.context.timer, "forward");
    gl::apply(job.raster_state(job.target.framebuffer(), GL_EQUAL));
    const vec4 color = background(job.frame.view);
    glClearBufferfv(GL_COLOR, 0, &color[0]);
    for (const VisibleClusters* visible : {&job.visible.statics, &job.visible.dynamics}) {
        for_each_material(visible->opaque, [&](ClusterSpan run) {
            programs.use(*visible->meshes, run, false);
            visible->meshes->draw(run, visible->culled);
        });
    }
}

void draw_sky(const SurfaceJob& job) {
    const gl::PassTimer::Scope scope(job.context.timer, "sky");
    gl::apply(job.raster_state(job.target.framebuffer(), GL_EQUAL));
    gl::Defines defines = job.fog.added_to({});
    defines.set("SKY_IMAGE", job.frame.sky.image != nullptr).set("TONE_MAPPED", !job.frame.linear);
    defines.set("SKY_DOME", job.frame.scene->sky_dome != nullptr);
    defines.select("TONE_CURVE", tone_curve_names()[static_cast<size_t>(job.frame.render.tone_curve)]);
    if (shows_fog(job.frame.view)) defines.select("VIEW", "fog");
    job.context.programs.use({{"forward/sky.vert", "forward/sky.frag"}, defines});
    glBindVertexArray(job.context.no_vertices.id());
    ++gl::work().draw_calls;
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void draw_blended(const SurfaceJob& job, const SurfacePrograms& programs) {
    std::vector<BlendedCluster> blended;
    for (const VisibleClusters* visible : {&job.visible.statics, &job.visible.dynamics}) {
        for (const Cluster* cluster : visible->blended) blended.push_back({visible->meshes, cluster});
    }
    if (blended.empty()) return;
    const gl::PassTimer::Scope scope(job.context.timer, "blended");

    gl::RasterState state = job.raster_state(job.target.framebuffer(), GL_GEQUAL);
    for (const auto& [meshes, clusters, first_indices] :
         blended_runs(blended, job.scene.materials, job.frame.viewpoint)) {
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
            .tiles_per_row = depth_block_count(frame.size).x,
            .depth_line = {ends.y - ends.x, ends.x},
            .size = frame.size};
}

void draw_forward(const SurfaceJob& job) {
    const SurfacePrograms programs(job, SurfacePass::shade);
    draw_opaque(job, programs);
    if (job.frame.view == View::shaded || shows_fog(job.frame.view)) draw_sky(job);
    draw_blended(job, programs);
}

}  // namespace gnomon
