#pragma once

#include "render/debug/inspection.h"
#include "render/shadows/light_shadows.h"

namespace gnomon {

/// The data behind the viewer's pixel inspector. The shadow maps are bound, and cascades are complete.
std::optional<Inspection> inspect_point(PassContext& context, GpuScene& scene, const LightShadows& shadows,
                                        const vec3& position, const vec3& normal);

}  // namespace gnomon
