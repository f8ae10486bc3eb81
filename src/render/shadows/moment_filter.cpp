#include "render/shadows/moment_filter.h"

#include "gl/device.h"

namespace gnomon {
namespace {

// The next reader may be another compute pass or a sampler.
constexpr GLbitfield written_images = GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT;

gl::Defines with_target(gl::Defines defines, const gl::Texture& target) {
    static const std::map<GLenum, std::string> qualifiers{
        {GL_RGBA16, "rgba16"}, {GL_R32F, "r32f"}, {GL_RG32F, "rg32f"}, {GL_RGBA32F, "rgba32f"}};
    return defines.set("TARGET_FORMAT", qualifiers.at(target.shape().format));
}

void build_summed_area_table(const ViewJob& job, gl::Defines defines, const gl::Rectangle& box,
                             const gl::Texture& target) {
    const bool parallel = gl::profile().shared_memory;
    target.bind_as_image(0, GL_READ_WRITE);
    for (const int rows : {0, 1}) {
        job.context.programs.use(
            {{"shadows/summed_area.comp"}, defines.set("ROWS", rows).set("PARALLEL_SCAN", parallel)});
        glUniform4i(0, box.low.x, box.low.y, box.high.x, box.high.y);
        glDispatchCompute(groups_for(box.size()[rows], parallel ? 1 : glsl::serial_scans_per_group), 1, 1);
        glMemoryBarrier(written_images);
    }
}

}  // namespace

void MomentFilter::run(const ViewJob& job, const Work& work) {
    gl::unbind_framebuffer();
    work.depth.bind(glsl::light_depth_unit, job.context.samplers.get(gl::unfiltered));
    view_block_.upload_one(glsl::ViewUniforms{.layer = job.layer,
                                              .resolution = job.view.resolution,
                                              .near_depth = work.near_depth,
                                              .moment_bias = static_cast<float>(job.format.packed_moment_bias),
                                              .depth_scale = work.depth_scale,
                                              .box_centre = work.outputs.front().box_centre});
    view_block_.bind(GL_UNIFORM_BUFFER, glsl::view_block);
    gl::Defines defines = job.format.variant().defines();
    defines.set("TRANSLUCENT_CASTERS", translucent_.draw(job, work.tiles)).set("BLUR_TAPS", job.format.taps);

    const gl::PassTimer::Scope scope(job.context.timer, "shadow filter");
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The last frame may still be sampling the target.
    if (job.format.holds_summed_area()) {
        build_summed_area_table(job, defines, work.tiles.bounds(), work.target);
    } else if (job.format.kernel == FilterKernel::plain) {
        run_plain(job, defines, work);
    } else {
        run_fused(job, defines, work);
    }
}

void MomentFilter::run_fused(const ViewJob& job, const gl::Defines& defines, const Work& work) {
    const gl::Texture& target = work.target;
    scratch_ = {};
    const bool tiled = job.format.kernel == FilterKernel::tiled;
    job.context.programs.use(
        {{tiled ? "shadows/filter_tiled.comp" : "shadows/filter_sliding.comp"}, with_target(defines, target)});
    glUniform1fv(0, job.format.taps, shadows::gaussian_weights(job.format.taps, job.view.sigma).data());
    target.bind_as_image(0, GL_WRITE_ONLY);
    const GLuint groups = tiled ? glsl::tile_size / glsl::tiled_group_side : 1;
    constexpr size_t most_tiles = 1024;  // Windows resets a GPU that spends two seconds on one submission.
    for (std::span rest(work.outputs); !rest.empty();) {
        const size_t count = std::min(rest.size(), most_tiles);
        tiles_.upload_bytes(std::as_bytes(rest.first(count)));
        tiles_.bind(GL_SHADER_STORAGE_BUFFER, glsl::tiles_buffer);
        glDispatchCompute(groups, groups, static_cast<GLuint>(count));
        rest = rest.subspan(count);
        if (!rest.empty()) glFlush();
    }
    glMemoryBarrier(written_images);
}

void MomentFilter::run_plain(const ViewJob& job, const gl::Defines& defines, const Work& work) {
    const int resolution = job.view.resolution;
    const GLenum format = job.format.technique->linear_texels ? job.format.texel_format() : GL_RGBA32F;
    scratch_.reshape({GL_TEXTURE_2D_ARRAY, format, {resolution, resolution, 2}}, "the unblurred moments");
    if (!library_) library_ = shadows::load_gl(gl::function_loader());
    gl::Programs& programs = job.context.programs;
    shadows::filter(
        *library_,
        {programs.get({{"shadows/resolve.comp"}, with_target(defines, scratch_)}).id(),
         programs.get({{"shadows/blur.comp"}, with_target(defines, scratch_).set("VERTICAL", false)}).id(),
         programs.get({{"shadows/blur.comp"}, with_target(defines, work.target).set("VERTICAL", true)}).id()},
        {.depth = work.depth.id(),
         .scratch = scratch_.id(),
         .scratch_format = format,
         .moments = work.target.id(),
         .moments_format = work.target.shape().format,
         .layer = job.layer,
         .resolution = resolution,
         .taps = job.format.taps,
         .texture_unit = glsl::blur_source_unit,
         .sigma = job.view.sigma});
    glBindTextures(glsl::blur_source_unit, 1, nullptr);
}

}  // namespace gnomon
