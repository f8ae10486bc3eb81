// A depth buffer reduced to a summary for each block of pixels, and read back for occlusion culling and for pages.
#pragma once

#include "core/image.h"
#include "gl/raster_state.h"
#include "render/pass_context.h"
#include "render/uniforms.h"
#include "scene/viewpoint.h"

namespace gnomon {

using glsl::DepthBlock;

/// For the camera's depth: has the summary also describe the receivers of a light.
struct ReceiverQuery {
    Viewpoint viewpoint;
    dvec3 to_light;
};

/// One summary for each square of `depth_block_size` pixels in the rectangle, counted from its lowest corner. It waits
/// for the GPU, and unbinds the framebuffer.
Image<DepthBlock> read_depth_blocks(PassContext& context, const gl::Texture& depth, const gl::Rectangle& box, int layer,
                                    const std::optional<ReceiverQuery>& receivers = {});

/// The stored depth at which a slice of a block begins. Past the last slice, it is the end of the block's range.
float slice_start(const DepthBlock& block, int slice);

bool uses_occlusion_culling(const RenderSettings& settings);

}  // namespace gnomon
