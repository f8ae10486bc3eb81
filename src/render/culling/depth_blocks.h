// The camera's depth, reduced to its range in each block of pixels.
#pragma once

#include "render/pass_context.h"

namespace gnomon {

/// Binds it to a texture unit for a compute pass, and returns the macros that describe it.
gl::Defines bind_drawn_depth(const gl::Texture& depth, int unit = 0);

/// Gives `blocks` a texel for each square of pixels, from their first `samples`. It unbinds the framebuffer.
void find_depth_blocks(PassContext& context, const gl::Texture& depth, int side, int samples, gl::Texture& blocks);

}  // namespace gnomon
