#include "render/shadows/translucent_casters.h"

#include "gl/work.h"
#include "render/uniforms.h"

namespace gnomon {

gl::ProgramKey TranslucentCasters::Variant::key() const {
    return {{"scene/depth.vert", "shadows/translucent_casters.frag"},
            shadow.defines()
                .set("INSTANCED", instanced)
                .set("ALPHA_TESTED", alpha_tested)
                .set("TRANSMISSION_TESTED", false)
                .set("TRANSLUCENT", true)
                .set("RADIAL_DEPTH", radial_depth)};
}

bool TranslucentCasters::draw(const ViewJob& job, const TileSet& tiles) {
    const ClusterList statics = job.casters(job.scene.statics, tiles, true);
    const ClusterList dynamics = job.casters(job.scene.dynamics, tiles, true);
    if (statics.empty() && dynamics.empty()) return false;

    const gl::PassTimer::Scope scope(job.context.timer, "shadow translucency");
    const ivec3 size(job.view.resolution, job.view.resolution, 1);
    if (power_sums_.reshape({.format = GL_RGBA32F, .size = size}, "the translucent casters' sums"))
        framebuffer_ = gl::make_framebuffer({{GL_COLOR_ATTACHMENT0, &power_sums_}}, "translucent casters");
    gl::apply({.framebuffer = framebuffer_.id(),
               .size = size,
               .scissor = tiles.bounds(job.margin()),
               .depth_clamp = job.view.clamps_depth(),
               .blend = gl::Blend::add});
    const vec4 zero(0);
    glClearBufferfv(GL_COLOR, 0, &zero[0]);

    const gl::ShadowDrawing counted;
    const Projection projection = job.view.projection();
    const auto draw_all = [&](const GpuMeshes& meshes, const ClusterList& casters) {
        for_each_material(casters, [&](ClusterSpan run) {
            const int material = run.front()->material;
            const bool alpha_tested = shadow_opacity(job.scene.materials[material]).reads_alpha();
            programs_.use(job.context.programs,
                          {job.format.variant(), meshes.is_instanced(), alpha_tested, job.view.lamp.has_value()});
            projection.apply();
            job.scene.materials.bind_for_alpha_test(material, job.context.samplers);
            meshes.draw(run);
        });
    };
    draw_all(job.scene.statics, statics);
    draw_all(job.scene.dynamics, dynamics);
    gl::unbind_framebuffer();
    power_sums_.bind(glsl::translucent_sum_unit, job.context.samplers.get(gl::unfiltered));
    return true;
}

}  // namespace gnomon
