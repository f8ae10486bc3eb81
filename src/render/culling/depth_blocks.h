// A depth buffer reduced to a range for each block of pixels, and read back for occlusion culling.
#pragma once

#include "core/image.h"
#include "gl/raster_state.h"
#include "render/pass_context.h"
#include "settings/description.h"

namespace gnomon {

struct DepthRange {
    float greatest;
    float least_above_zero;
    float least;
    float unused;
};

/// One range for each square of `depth_block_size` pixels in the rectangle, counted from its lowest corner. It waits
/// for the GPU, and unbinds the framebuffer.
Image<DepthRange> read_depth_blocks(PassContext& context, const gl::Texture& depth, const gl::Rectangle& box,
                                    int layer = 0);

bool uses_occlusion_culling(const RenderSettings& settings);

}  // namespace gnomon
