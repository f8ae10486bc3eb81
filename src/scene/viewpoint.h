#pragma once

#include "settings/description.h"

namespace gnomon {

struct Scene;

/// A view frustum in scene space: a camera, for one aspect ratio. The rasteriser and the ray tracer both use it.
struct Viewpoint {
    dvec3 eye{0};
    dvec3 right{1, 0, 0};
    dvec3 up{0, 1, 0};
    dvec3 forward{0, 0, -1};
    bool orthographic = false;
    dvec2 half_size{1};  // Half the picture's width and height in metres; at a view depth of 1 if perspective.
    double near_plane = 0.1;
    double far_plane = 100;

    /// The point at a view depth, for a `place` in normalised device coordinates: -1 to 1, with y up.
    dvec3 point_at(dvec2 place, double depth) const {
        const dvec2 offset = place * half_size * (orthographic ? 1 : depth);
        return eye + right * offset.x + up * offset.y + forward * depth;
    }

    /// The inverse of `point_at`: the place in x and y, the view depth in z.
    dvec3 project(const dvec3& point) const {
        const dvec3 offset = point - eye;
        const double depth = glm::dot(offset, forward);
        const dvec2 across(glm::dot(offset, right), glm::dot(offset, up));
        return {across / (half_size * (orthographic ? 1 : depth)), depth};
    }

    bool operator==(const Viewpoint&) const = default;
};

/// Ignores the camera's path. A camera that looks along its up vector gets another up vector. Near and far planes that
/// it leaves unset are chosen to suit the scene.
Viewpoint viewpoint_of(const Camera& camera, const Scene& scene, ivec2 picture_size);

}  // namespace gnomon
