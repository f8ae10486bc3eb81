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

void set_weights(const ViewJob& job) {
    glUniform1fv(0, job.format.taps, gaussian_weights(job.format.taps, job.view.sigma).data());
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

std::vector<float> gaussian_weights(int taps, double sigma) {
    std::vector<float> weights;
    double sum = 0;
    for (int offset = -taps / 2; offset <= taps / 2; ++offset) {
        sum += weights.emplace_back(static_cast<float>(std::exp(-0.5 * offset * offset / (sigma * sigma))));
    }
    for (float& weight : weights) weight = static_cast<float>(weight / sum);
    return weights;
}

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
        run_plain(job, defines, work.target);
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
    set_weights(job);
    tiles_.upload(work.outputs);
    tiles_.bind(GL_SHADER_STORAGE_BUFFER, glsl::tiles_buffer);
    target.bind_as_image(0, GL_WRITE_ONLY);
    const GLuint groups = tiled ? glsl::tile_size / glsl::tiled_group_side : 1;
    glDispatchCompute(groups, groups, static_cast<GLuint>(work.outputs.size()));
    glMemoryBarrier(written_images);
}

void MomentFilter::run_plain(const ViewJob& job, const gl::Defines& defines, const gl::Texture& target) {
    const int resolution = job.view.resolution;
    const GLenum format = job.format.technique->linear_texels ? job.format.texel_format() : GL_RGBA32F;
    scratch_.reshape({GL_TEXTURE_2D_ARRAY, format, {resolution, resolution, 2}}, "the unblurred moments");
    scratch_.bind(glsl::blur_source_unit, job.context.samplers.get(gl::unfiltered));
    const auto dispatch = [resolution](const gl::Texture& written) {
        written.bind_as_image(0, GL_WRITE_ONLY);
        const GLuint groups = groups_for(resolution, glsl::image_group_side);
        glDispatchCompute(groups, groups, 1);
        glMemoryBarrier(written_images);
    };

    job.context.programs.use({{"shadows/resolve.comp"}, with_target(defines, scratch_)});
    dispatch(scratch_);
    for (const bool vertical : {false, true}) {
        const gl::Texture& written = vertical ? target : scratch_;
        job.context.programs.use({{"shadows/blur.comp"}, with_target(defines, written).set("VERTICAL", vertical)});
        set_weights(job);
        dispatch(written);
    }
}

}  // namespace gnomon
