// The lights that a frame shades with: the sun and the lamps. Nothing here calls OpenGL.
#pragma once

#include "render/pages/page_grid.h"
#include "render/shadows/shadow_plan.h"

namespace gnomon {

struct LiveLight {
    int index = 0;  // Among the frame's lights.
    glsl::LightUniforms uniforms{.direction = {0, -1, 0}, .first_space = -1};
    LightPose pose;

    bool has_pages() const { return uniforms.first_space >= 0; }
};

struct LiveLights {
    LiveLight sun;  // Dark, if the frame has none.
    std::vector<LiveLight> lamps;
    int shown_lamp = -1;  // Index into `lamps`, if the frame's shown light is among them.
    bool lamps_have_pages = false;
    bool lamps_have_masks = false;
    bool has_directional_lamps = false;
};

/// A view that shows a lamp's visibility has only that lamp, and ignores its range and cone.
LiveLights live_lights(const Frame& frame, const ShadowPlan& plan, const GpuScene& scene);

/// In metres. Nothing nearer to a lamp casts a shadow.
float lamp_near_plane(const Scene& scene);

}  // namespace gnomon
