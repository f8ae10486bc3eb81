#pragma once

#include "render/debug/inspection.h"
#include "render/shadows/frame_shadows.h"

namespace gnomon {

/// The data behind the viewer's pixel inspector, for the frame's shown light. On pages it is that of the darker of the
/// static and the dynamic casters, whose pages it adds to the table. The shadows are bound, and cascades are complete.
std::optional<Inspection> inspect_point(PassContext& context, const Frame& frame, GpuScene& scene,
                                        FrameShadows& shadows, const vec3& position, const vec3& normal);

}  // namespace gnomon
