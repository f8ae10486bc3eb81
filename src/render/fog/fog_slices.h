// Fits the rectified coordinates of shaders/fog/slices.glsl to a camera. Nothing here calls OpenGL.
#pragma once

#include "render/shadows/shadow_view.h"

namespace gnomon {

struct SliceRequest {
    const LightSpace& light;
    const Viewpoint& viewpoint;
    double length = 0;   // Of the longest view ray, in metres.
    double density = 0;  // Above 0.
    int most_slices = 0;
    double blocks_high = 0;  // The picture's height in the blocks of shaders/culling/depth_blocks.comp.
};

/// None for an orthographic view that runs so nearly along the sun's rays that its own have no length in the slices.
/// Leaves `block_scale` unset.
std::optional<glsl::FogSliceUniforms> fit_fog_slices(const SliceRequest& request);

}  // namespace gnomon
