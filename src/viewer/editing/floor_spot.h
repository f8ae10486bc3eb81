#pragma once

#include "viewer/editing/screen_view.h"
#include "workflow/first_picture/scene_rays.h"

namespace gnomon::viewer {

/// Where something of this size can stand on a floor in view, clear of walls, as near to `place` as it can. If it fits
/// nowhere, the floor there with the most room. None if no floor is in view. `origin` is that of the rays' scene.
std::optional<dvec3> floor_spot(const SceneRays& rays, const dvec3& origin, const ScreenView& screen, dvec2 place,
                                const vec3& size);

}  // namespace gnomon::viewer
