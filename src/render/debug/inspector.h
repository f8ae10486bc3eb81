#pragma once

#include "render/debug/inspection.h"
#include "render/lamps/lamps.h"
#include "render/shadows/light_shadows.h"

namespace gnomon {

/// The data behind the viewer's pixel inspector. The shadow maps are bound, and cascades are complete.
std::optional<Inspection> inspect_point(PassContext& context, GpuScene& scene, const LightShadows& shadows,
                                        const vec3& position, const vec3& normal);

/// The same for the shown lamp, in the darker of its static and its dynamic casters' pages. The sun's block is bound.
std::optional<Inspection> inspect_lamp(PassContext& context, GpuScene& scene, const Lamps& lamps, const vec3& position,
                                       const vec3& normal);

}  // namespace gnomon
