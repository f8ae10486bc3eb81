#include "scene/viewpoint.h"

#include <algorithm>

#include "scene/scene.h"

namespace gnomon {
namespace {

dvec3 right_of(const dvec3& forward, const dvec3& up) {
    for (const dvec3& candidate : {glm::normalize(up), dvec3(0, 0, -1)}) {
        const dvec3 right = glm::cross(forward, candidate);
        if (glm::length(right) > 1e-6) return glm::normalize(right);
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

    Bounds reach = scene.bounds;
    reach.add(scene.motion_bounds);
    const double size = reach.diagonal();
    // Reversed floating-point depth stays precise with so small a near plane.
    view.near_plane = camera.near_plane.value_or(size * 2e-5);
    const double past_all = glm::distance(view.eye, dvec3(reach.centre())) + size;
    view.far_plane = camera.far_plane.value_or(past_all);
    if (view.orthographic) view.far_plane = std::min(view.far_plane, past_all);  // Its depth is linear.
    view.far_plane = std::max(view.far_plane, view.near_plane * 1.001);
    return view;
}

}  // namespace gnomon
