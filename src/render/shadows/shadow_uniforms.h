#pragma once

#include "render/lights/live_lights.h"
#include "render/pages/page_grid.h"
#include "render/shadows/shadow_plan.h"

namespace gnomon {

/// The block that tells look-ups about the frame's cascades and pages.
glsl::ShadowUniforms shadow_uniforms(const Frame& frame, const ShadowPlan& plan, const LiveLights& lights,
                                     const GpuScene& scene);

}  // namespace gnomon
