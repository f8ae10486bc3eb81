#include "scene/viewpoint.h"

#include <algorithm>

#include "scene/scene.h"

namespace gnomon {
namespace {

/// The automatic near plane, as a fraction of the scene's diagonal. Reversed floating-point depth allows one so close.
constexpr double near_per_diagonal = 2e-5;
constexpr double min_far_over_near = 1.001;  // Keeps the projection finite if `near` is set past the whole scene.

/// If the camera looks along `up`, then -Z or else +Y takes its place.
dvec3 right_of(const dvec3& forward, const dvec3& up) {
    constexpr double min_sine = 1e-6;  // Two directions at a smaller angle count as parallel.
    for (const dvec3& candidate : {glm::normalize(up), dvec3(0, 0, -1)}) {
        const dvec3 right = glm::cross(forward, candidate);
        if (glm::length(right) > min_sine) return glm::normalize(right);
    }
    return glm::normalize(glm::cross(forward, dvec3(0, 1, 0)));
}

}  // namespace

Viewpoint viewpoint_of(const Camera& camera, const Scene& scene, ivec2 picture_size) {
    Viewpoint view;
    view.eye = camera.position - scene.origin;
    if (camera.target != camera.position) view.forward = glm::normalize(camera.target - camera.position);
    view.right = right_of(view.forward, camera.up);
    view.up = glm::cross(view.right, view.forward);

    view.orthographic = camera.ortho_height.has_value();
    const double half_height = view.orthographic ? *camera.ortho_height / 2 : std::tan(glm::radians(camera.fov) / 2);
    view.half_size = {half_height * picture_size.x / picture_size.y, half_height};

    Bounds everything = scene.bounds;
    everything.add(scene.motion_bounds);
    const double size = everything.diagonal();
    view.near_plane = camera.near_plane.value_or(size * near_per_diagonal);
    const double past_all = glm::distance(view.eye, dvec3(everything.centre())) + size;
    view.far_plane = camera.far_plane.value_or(past_all);
    // Orthographic depth is linear, so a needlessly long range would waste its precision.
    if (view.orthographic) view.far_plane = std::min(view.far_plane, past_all);
    view.far_plane = std::max(view.far_plane, view.near_plane * min_far_over_near);
    return view;
}

}  // namespace gnomon
