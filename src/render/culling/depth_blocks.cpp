#include "render/culling/depth_blocks.h"

#include "gl/device.h"
#include "render/uniforms.h"

namespace gnomon {

Image<DepthRange> read_depth_blocks(PassContext& context, const gl::Texture& depth, const gl::Rectangle& box,
                                    int layer) {
    Image<DepthRange> ranges((box.size() + glsl::depth_block_size - 1) / glsl::depth_block_size);
    gl::Buffer buffer("depth ranges");
    buffer.upload(ranges.pixels);
    buffer.bind(GL_SHADER_STORAGE_BUFFER, glsl::result_buffer);
    gl::unbind_framebuffer();
    depth.bind(0, context.samplers.get(gl::unfiltered));

    const int samples = depth.shape().samples;
    const bool layered = depth.shape().target == GL_TEXTURE_2D_ARRAY;
    const std::string sampler = fmt::format("sampler2D{}{}", samples > 1 ? "MS" : "", layered ? "Array" : "");
    context.programs.use({{"culling/depth_blocks.comp"},
                          gl::Defines().set("SAMPLES", samples).set("LAYERED", layered).set("SAMPLER", sampler)});
    glUniform4i(0, box.low.x, box.low.y, box.high.x, box.high.y);
    if (layered) glUniform1i(1, layer);
    glDispatchCompute(groups_for(ranges.width, glsl::depth_blocks_per_group), ranges.height, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(buffer.id(), 0, static_cast<GLsizeiptr>(buffer.bytes()), ranges.pixels.data());
    glBindTextureUnit(0, 0);
    return ranges;
}

bool uses_occlusion_culling(const RenderSettings& settings) {
    return settings.culling == Culling::automatic ? gl::profile().occlusion_culling
                                                  : settings.culling == Culling::occlusion;
}

}  // namespace gnomon
