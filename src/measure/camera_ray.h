#pragma once

#include "scene/viewpoint.h"
#include "trace/ray_scene.h"

namespace gnomon {

/// From the near plane to the far plane, with its distances in view depth. `place` runs from -1 to 1, with y up.
inline Ray camera_ray(const Viewpoint& view, dvec2 place) {
    const dvec2 slope = view.orthographic ? dvec2(0) : place * view.half_size;
    return {view.point_at(place, view.near_plane), view.forward + view.right * slope.x + view.up * slope.y,
            static_cast<float>(view.far_plane - view.near_plane)};
}

}  // namespace gnomon
