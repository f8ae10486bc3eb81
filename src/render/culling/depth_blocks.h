// The camera's depth, reduced to its range in each block of pixels.
#pragma once

#include "render/pass_context.h"
#include "render/uniforms.h"

namespace gnomon {

/// Binds it to a texture unit for a compute pass, and returns the macros that describe it.
gl::Defines bind_drawn_depth(PassContext& context, const gl::Texture& depth, int unit = 0);

inline ivec2 depth_block_count(ivec2 picture_size) {
    return (picture_size + glsl::depth_block_size - 1) / glsl::depth_block_size;
}

/// Fills `blocks` with a glsl::DepthBlock for each square of pixels, row by row. It unbinds the framebuffer.
void find_depth_blocks(PassContext& context, const gl::Texture& depth, gl::Buffer& blocks);

}  // namespace gnomon
