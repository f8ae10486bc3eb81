#include "render/shadows/moment_filter.h"

#include "gl/device.h"

namespace gnomon {
namespace {

gl::Defines with_target(gl::Defines defines, const gl::Texture& target) {
    static const std::map<GLenum, std::string> qualifiers{
        {GL_RGBA16, "rgba16"}, {GL_R32F, "r32f"}, {GL_RG32F, "rg32f"}, {GL_RGBA32F, "rgba32f"}};
    return defines.set("TARGET_FORMAT", qualifiers.at(target.shape().format));
}

void build_summed_area_table(const ViewJob& job, gl::Defines defines, const gl::Texture& target) {
    const bool parallel = gl::profile().shared_memory;
    const ivec2 groups(groups_for(job.view.resolution, parallel ? 1 : glsl::serial_scans_per_group), 1);
    target.bind_as_image(0, GL_READ_WRITE);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The last frame may still be sampling the table.
    for (const bool rows : {false, true}) {
        job.context.programs.use(
            {{"shadows/summed_area.comp"}, defines.set("ROWS", rows).set("PARALLEL_SCAN", parallel)});
        gl::dispatch(groups, GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
    }
}

}  // namespace

void MomentFilter::run(const ViewJob& job, const gl::Texture& target) {
    job.bind();
    const bool has_translucent_casters = job.has_casters(CasterKind::translucent);
    if (has_translucent_casters) {
        const gl::PassTimer::Scope scope(job.context.timer, "shadow translucency");
        translucent_sums_.reshape(sums_shape(job.view.resolution), "the translucent casters' sums");
        job.blend_casters(CasterKind::translucent, translucent_sums_, job.format.depth_defines());
        translucent_sums_.bind(glsl::translucent_sum_unit);
    }

    const gl::PassTimer::Scope scope(job.context.timer, "shadow filter");
    gl::Defines defines = job.format.defines();
    defines.set("TRANSLUCENT_CASTERS", has_translucent_casters).set("BLUR_TAPS", job.format.taps);
    if (job.format.holds_summed_area()) return build_summed_area_table(job, defines, target);
    if (job.format.kernel == FilterKernel::plain) return run_plain(job, defines, target);

    scratch_ = {};
    const bool tiled = job.format.kernel == FilterKernel::tiled;
    job.context.programs.use(
        {{tiled ? "shadows/filter_tiled.comp" : "shadows/filter_sliding.comp"}, with_target(defines, target)});
    glUniform1fv(0, job.format.taps, shadows::gaussian_weights(job.format.taps, job.view.sigma).data());
    target.bind_as_image(0, GL_WRITE_ONLY);
    job.dispatch(job.outputs, tiled ? glsl::tile_size / glsl::tiled_group_side : 1);
}

void MomentFilter::run_plain(const ViewJob& job, const gl::Defines& defines, const gl::Texture& target) {
    const int resolution = job.view.resolution;
    const GLenum format = job.format.technique->linear_texels ? job.format.texel_format() : GL_RGBA32F;
    scratch_.reshape({GL_TEXTURE_2D_ARRAY, format, {resolution, resolution, 2}}, "the unblurred moments");
    if (!library_) library_ = shadows::load_gl(gl::function_loader());
    gl::Programs& programs = job.context.programs;
    shadows::filter(*library_,
                    {programs.get({{"shadows/resolve.comp"}, with_target(defines, scratch_)}).id(),
                     programs.get({{"shadows/blur.comp"}, with_target(defines, scratch_).set("VERTICAL", false)}).id(),
                     programs.get({{"shadows/blur.comp"}, with_target(defines, target).set("VERTICAL", true)}).id()},
                    {.depth = job.depth.id(),
                     .scratch = scratch_.id(),
                     .scratch_format = format,
                     .moments = target.id(),
                     .moments_format = target.shape().format,
                     .layer = job.layer,
                     .resolution = resolution,
                     .taps = job.format.taps,
                     .texture_unit = glsl::blur_source_unit,
                     .sigma = job.view.sigma});
    glBindTextures(glsl::blur_source_unit, 1, nullptr);
}

}  // namespace gnomon
