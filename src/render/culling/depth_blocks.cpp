#include "render/culling/depth_blocks.h"

namespace gnomon {

gl::Defines bind_drawn_depth(const gl::Texture& depth, int unit) {
    gl::unbind_framebuffer();
    // Without this, Zink on Mesa 26 gives the dispatch the texture of the last alpha-tested draw in place of the depth.
    glFlush();
    depth.bind(unit);
    const int samples = depth.shape().samples;
    const bool layered = depth.shape().target == GL_TEXTURE_2D_ARRAY;
    const std::string sampler = fmt::format("sampler2D{}{}", samples > 1 ? "MS" : "", layered ? "Array" : "");
    return gl::Defines().set("SAMPLER", sampler).set("SAMPLES", samples).set("LAYERED", layered);
}

void find_depth_blocks(PassContext& context, const gl::Texture& depth, int side, int samples, gl::Texture& blocks) {
    const ivec2 size = depth.shape().size, count = groups_for(size, side);
    blocks.reshape({.format = GL_RGBA32F, .size = {count, 1}}, "depth blocks");
    blocks.bind_as_image(0, GL_WRITE_ONLY);
    context.programs.use({{"culling/depth_blocks.comp"}, bind_drawn_depth(depth).set("SAMPLES", samples)},
                         ivec3(size, side));
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The last frame may still be reading the blocks.
    gl::dispatch(groups_for(count), GL_TEXTURE_FETCH_BARRIER_BIT);
    glBindTextures(0, 1, nullptr);
}

}  // namespace gnomon
