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
    float units_per_metre = 1;         // A guess that holds for a level or a building: 1, 10, 100 or 1000.
};

ModelShape shape_of(const SceneRays& rays, const Bounds& bounds);

}  // namespace gnomon
