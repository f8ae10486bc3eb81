#include "render/shadows/moment_filter.h"

#include "render/uniforms.h"

namespace gnomon {
namespace {

// The next reader may be another compute pass or a sampler.
constexpr GLbitfield written_images = GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT;

std::string image_format(GLenum format) {
    if (format == GL_RGBA16) return "rgba16";
    return format == GL_RG32F ? "rg32f" : "rgba32f";
}

gl::Defines defines_of(const MomentFilter::Job& job, const gl::Texture& target) {
    gl::Defines defines = job.format.defines();
    defines.set("TRANSLUCENT_CASTERS", job.translucent_casters).set("BLUR_TAPS", job.format.taps);
    return defines.set("TARGET_FORMAT", image_format(target.shape().format));
}

void set_weights(const MomentFilter::Job& job) {
    glUniform1fv(1, job.format.taps, gaussian_weights(job.format.taps, job.sigma).data());
}

void build_summed_area_table(Toolkit& tools, const MomentFilter::Job& job) {
    const gl::PassTimer::Scope scope(tools.timer, "shadow filter");
    const gl::Rectangle box = job.tiles.bounds();
    job.target.bind_as_image(0, GL_READ_WRITE);
    for (const int rows : {0, 1}) {
        tools.programs.use({{"shadows/summed_area.comp"}, defines_of(job, job.target).set("ROWS", rows)});
        glUniform1i(0, job.cascade);
        glUniform4i(1, box.low.x, box.low.y, box.high.x, box.high.y);
        glDispatchCompute(groups_for(box.size()[rows], 32), 1, 1);
        glMemoryBarrier(written_images);
    }
}

}  // namespace

std::vector<float> gaussian_weights(int taps, double sigma) {
    std::vector<float> weights;
    double sum = 0;
    for (int offset = -taps / 2; offset <= taps / 2; ++offset) {
        sum += weights.emplace_back(std::exp(-0.5 * offset * offset / (sigma * sigma)));
    }
    for (float& weight : weights) weight = static_cast<float>(weight / sum);
    return weights;
}

void MomentFilter::run(Toolkit& tools, const Job& job) {
    glTextureBarrier();                                   // The depth is still attached to the bound framebuffer.
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The last frame may still be sampling the target.
    if (job.format.holds_sums()) {
        build_summed_area_table(tools, job);
    } else if (job.format.kernel == FilterKernel::plain) {
        run_plain(tools, job);
    } else {
        run_fused(tools, job);
    }
}

void MomentFilter::run_fused(Toolkit& tools, const Job& job) {
    const gl::PassTimer::Scope scope(tools.timer, "shadow filter");
    scratch_ = {};
    const bool tiled = job.format.kernel == FilterKernel::tiled;
    tools.programs.use(
        {{tiled ? "shadows/filter_tiled.comp" : "shadows/filter_sliding.comp"}, defines_of(job, job.target)});
    glUniform1i(0, job.cascade);
    set_weights(job);
    const std::vector<ivec2> corners = job.tiles.corners();
    tile_corners_.upload(corners);
    tile_corners_.bind(GL_SHADER_STORAGE_BUFFER, glsl::tiles_buffer);
    job.target.bind_as_image(0, GL_WRITE_ONLY);
    const GLuint groups = tiled ? glsl::tile_size / glsl::tiled_group_side : 1;
    glDispatchCompute(groups, groups, static_cast<GLuint>(corners.size()));
    glMemoryBarrier(written_images);
}

void MomentFilter::run_plain(Toolkit& tools, const Job& job) {
    const int resolution = job.format.resolution;
    const GLenum format = job.format.technique->linear_texels ? job.format.texel_format() : GL_RGBA32F;
    scratch_.reshape({GL_TEXTURE_2D_ARRAY, format, {resolution, resolution, 2}}, "unblurred moments");
    scratch_.bind(glsl::blur_source_unit, tools.samplers.get(gl::unfiltered));
    const auto dispatch = [resolution](const gl::Texture& target) {
        target.bind_as_image(0, GL_WRITE_ONLY);
        glDispatchCompute(groups_for(resolution, 8), groups_for(resolution, 8), 1);
        glMemoryBarrier(written_images);
    };

    const gl::PassTimer::Scope scope(tools.timer, "shadow filter");
    tools.programs.use({{"shadows/resolve.comp"}, defines_of(job, scratch_)});
    glUniform1i(0, job.cascade);
    dispatch(scratch_);

    tools.programs.use({{"shadows/blur.comp"}, defines_of(job, scratch_).set("VERTICAL", 0)});
    set_weights(job);
    dispatch(scratch_);

    tools.programs.use({{"shadows/blur.comp"}, defines_of(job, job.target).set("VERTICAL", 1)});
    glUniform1i(0, job.cascade);
    set_weights(job);
    dispatch(job.target);
}

}  // namespace gnomon
