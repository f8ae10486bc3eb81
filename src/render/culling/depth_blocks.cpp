#include "render/culling/depth_blocks.h"

#include "gl/raster_state.h"

namespace gnomon {

gl::Defines bind_drawn_depth(PassContext& context, const gl::Texture& depth, int unit) {
    gl::unbind_framebuffer();
    // Without this, Zink on Mesa 26 gives the dispatch the texture of the last alpha-tested draw in place of the depth.
    glFlush();
    depth.bind(unit, context.samplers.get(gl::unfiltered));
    const int samples = depth.shape().samples;
    const bool layered = depth.shape().target == GL_TEXTURE_2D_ARRAY;
    const std::string sampler = fmt::format("sampler2D{}{}", samples > 1 ? "MS" : "", layered ? "Array" : "");
    return gl::Defines().set("SAMPLER", sampler).set("SAMPLES", samples).set("LAYERED", layered);
}

void find_depth_blocks(PassContext& context, const gl::Texture& depth, gl::Buffer& blocks) {
    const ivec2 size = depth.shape().size;
    const ivec2 count = depth_block_count(size);
    blocks.upload(std::vector<glsl::DepthBlock>(static_cast<size_t>(count.x) * count.y), GL_DYNAMIC_COPY);
    blocks.bind(GL_SHADER_STORAGE_BUFFER, glsl::result_buffer);
    context.programs.use({{"culling/depth_blocks.comp"}, bind_drawn_depth(context, depth)});
    glUniform2i(0, size.x, size.y);
    glDispatchCompute(groups_for(count.x, glsl::depth_blocks_per_group), count.y, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    glBindTextures(0, 1, nullptr);
}

}  // namespace gnomon
