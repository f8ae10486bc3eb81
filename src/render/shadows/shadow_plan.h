// What a frame's settings, sun and bake mean for its shadow maps and its mask.
#pragma once

#include "render/shadows/shadow_maps.h"

namespace gnomon {

/// Where baked light or the mask comes from; the values are the shaders' FROM_ macros.
enum class LightSource { nothing, lightmap, probes, overview };

struct ShadowPlan {
    MaskMode mode = MaskMode::baked_only;  // Also without a sun or a technique.
    ShadowRequest cascades;
    /// Static casters' shade where no baked mask gives it: on dynamic meshes, and everywhere while the mask is stale.
    ShadowRequest overview;
    LightSource static_mask = LightSource::nothing;
    LightSource dynamic_mask = LightSource::nothing;
};

ShadowPlan plan_shadows(const Frame& frame, const GpuScene& scene);

}  // namespace gnomon
