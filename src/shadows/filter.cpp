#include "gnomon/shadows/filter.h"

#include <cmath>

#include "opengl.h"

namespace gnomon::shadows {

std::vector<float> gaussian_weights(int taps, double sigma) {
    std::vector<float> weights;
    double sum = 0;
    for (int offset = -taps / 2; offset <= taps / 2; ++offset) {
        sum += weights.emplace_back(static_cast<float>(std::exp(-0.5 * offset * offset / (sigma * sigma))));
    }
    for (float& weight : weights) weight = static_cast<float>(weight / sum);
    return weights;
}

void filter(const Gl& gl, const FilterPrograms& programs, const FilterJob& job) {
    constexpr int group_side = 8;  // As in the shaders.
    const auto groups = static_cast<unsigned>((job.resolution + group_side - 1) / group_side);
    const auto dispatch = [&](unsigned source, unsigned target, unsigned format) {
        gl.BindTextureUnit(job.texture_unit, source);
        gl.BindImageTexture(0, target, 0, 1, 0, GL_WRITE_ONLY, format);
        gl.DispatchCompute(groups, groups, 1);
        gl.MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
    };
    gl.BindSampler(job.texture_unit, 0);
    gl.MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The last frame may still be sampling the moments.

    gl.UseProgram(programs.resolve);
    gl.Uniform1i(0, job.layer);
    gl.Uniform1f(1, static_cast<float>(job.near_over_far));
    dispatch(job.depth, job.scratch, job.scratch_format);

    const std::vector<float> weights = gaussian_weights(job.taps, job.sigma);
    gl.UseProgram(programs.blur_rows);
    gl.Uniform1i(0, 1);
    gl.Uniform1fv(1, job.taps, weights.data());
    dispatch(job.scratch, job.scratch, job.scratch_format);

    gl.UseProgram(programs.blur_columns);
    gl.Uniform1i(0, job.layer);
    gl.Uniform1fv(1, job.taps, weights.data());
    dispatch(job.scratch, job.moments, job.moments_format);
}

}  // namespace gnomon::shadows
