// Occlusion culling's view of a depth buffer.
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

/// For each block of `depth_block_size` pixels in the rectangle, from its lowest corner. Waits for the GPU.
Image<DepthRange> read_depth_blocks(Toolkit& tools, const gl::Texture& depth, const gl::Rectangle& box, int layer = 0);

bool culls_hidden_clusters(const RenderSettings& settings);

}  // namespace gnomon
