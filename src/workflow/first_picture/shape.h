// Whether a bare model is an object, a level or a building.
#pragma once

#include "workflow/first_picture/scene_rays.h"

namespace gnomon {

/// True for terrain, a level or a room. An object has no floor to take its shadow.
bool has_own_floor(const SceneRays& rays, const Bounds& bounds);

struct InsideView {
    vec3 eye{0};
    vec3 target{0};
};

/// If the model is a building: a view from eye height, along its largest room. `metre` is in the model's units.
std::optional<InsideView> inside_view(const SceneRays& rays, const Bounds& bounds, float metre);

}  // namespace gnomon
