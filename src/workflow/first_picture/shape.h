// Whether a bare model is an object, a level or a building.
#pragma once

#include "workflow/first_picture/scene_rays.h"

namespace gnomon {

struct InsideView {
    vec3 eye{0};
    vec3 target{0};
};

struct ModelShape {
    bool is_object = false;            // Terrain, a level or a building has a floor of its own.
    std::optional<InsideView> inside;  // Of a building: from eye height, along its largest room.
};

ModelShape shape_of(const SceneRays& rays, const Bounds& bounds);

/// A guess for a level or a building, few of which are over 50 m high: 1, 10 or 100.
float units_per_metre(const Bounds& bounds);

}  // namespace gnomon
