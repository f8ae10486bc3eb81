// Dynamic models hide some of the sky's and the bounced light from the static surfaces near them. Shading finds how
// much from a few boxes that stand in for each model, so it needs no picture of the model and has no noise.
#pragma once

#include "render/frame.h"
#include "render/uniforms.h"
#include "scene/geometry/occluder_boxes.h"

namespace gnomon {

/// Those that may darken something in the picture, with the light and the wall that the probes know near each.
std::vector<glsl::OccluderUniforms> occluders_in_view(const Frame& frame, std::span<const OccluderBox> boxes);

}  // namespace gnomon
