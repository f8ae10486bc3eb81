#pragma once

#include "render/forward/surface_programs.h"

namespace gnomon {

glsl::CameraUniforms camera_uniforms(const Frame& frame, size_t lamp_count);

/// Shades the opaque surfaces over the depth prepass, then the sky, then the blended surfaces. The shadow maps are
/// bound.
void draw_forward(const SurfaceJob& job);

}  // namespace gnomon
