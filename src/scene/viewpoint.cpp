#include "scene/viewpoint.h"

#include <algorithm>

#include "scene/scene.h"

namespace gnomon {
namespace {

/// If the camera looks along `up`, then -Z or else +Y takes its place.
dvec3 right_of(const dvec3& forward, const dvec3& up) {
    constexpr double min_sine = 1e-6;  // Two directions at a smaller angle count as parallel.
    for (const dvec3& candidate : {glm::normalize(up), dvec3(0, 0, -1)}) {
        const dvec3 right = glm::cross(forward, candidate);
        if (glm::length(right) > min_sine) return glm::normalize(right);
    }
    return glm::normalize(glm::cross(forward, dvec3(0, 1, 0)));
}

/// Reversed floating-point depth is equally precise for any near plane, so this errs on the close side. The scene's
/// size alone is not enough, since a wide ground or one distant model says nothing of what is next to the camera.
double automatic_near_plane(const Camera& camera, double scene_diagonal) {
    constexpr double per_diagonal = 2e-5;         // 1 mm in a scene 50 m across.
    constexpr double farthest = 0.01;             // Metres: close enough for anything modelled at its real size.
    constexpr double per_target_distance = 0.01;  // For a miniature, the camera's target gives the scale.
    const double near_plane = std::min(scene_diagonal * per_diagonal, farthest);
    const double to_target = glm::distance(camera.position, camera.target);
    return to_target > 0 ? std::min(near_plane, to_target * per_target_distance) : near_plane;
}

/// View depths, in metres. Empty if `first` is past `last`.
struct DepthRange {
    double first = infinity;
    double last = -infinity;
};

/// Holds all of a box that an orthographic view can see. This is the slab test of the view's central ray, against the
/// box grown by the picture's extent along each axis.
DepthRange depths_in_view(const Viewpoint& view, const Bounds& box) {
    const dvec3 grown = glm::abs(view.right) * view.half_size.x + glm::abs(view.up) * view.half_size.y;
    const dvec3 low = dvec3(box.min) - grown - view.eye;
    const dvec3 high = dvec3(box.max) + grown - view.eye;
    DepthRange range{view.near_plane, view.far_plane};
    for (int axis = 0; axis < 3; ++axis) {
        if (view.forward[axis] == 0) {
            if (low[axis] > 0 || high[axis] < 0) return {};
            continue;
        }
        const double to_low = low[axis] / view.forward[axis];
        const double to_high = high[axis] / view.forward[axis];
        range = {std::max(range.first, std::min(to_low, to_high)), std::min(range.last, std::max(to_low, to_high))};
    }
    return range;
}

/// Orthographic depth is linear, so its steps grow with the distance between the planes. If they are coarse enough to
/// show, this moves the planes in to what is in view, which clips nothing more.
void fit_orthographic_planes(Viewpoint& view, const Scene& scene, int picture_height) {
    constexpr double steps_per_pixel = 16;  // With this many, surfaces that cross do so within a sample's width.
    const double depth_step = (view.far_plane - view.near_plane) * std::numeric_limits<float>::epsilon() / 2;
    if (depth_step * steps_per_pixel <= 2 * view.half_size.y / picture_height) return;

    DepthRange seen;
    const auto add = [&](const Bounds& box) {
        const DepthRange range = depths_in_view(view, box);
        if (range.first <= range.last) seen = {std::min(seen.first, range.first), std::max(seen.last, range.last)};
    };
    for (const MeshInstance& instance : scene.static_instances) add(instance.bounds);
    if (!scene.motion_bounds.empty()) add(scene.motion_bounds);
    if (seen.first > seen.last) return;
    // Room for rounding, and for motion that strays from its sampled bounds.
    constexpr double margin_per_depth = 0.01;
    const double margin = view.half_size.y + margin_per_depth * (seen.last - seen.first);
    view.near_plane = std::max(view.near_plane, seen.first - margin);
    view.far_plane = std::min(view.far_plane, seen.last + margin);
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
    view.near_plane = camera.near_plane.value_or(automatic_near_plane(camera, size));
    const double past_all = glm::distance(view.eye, dvec3(everything.centre())) + size;
    view.far_plane = camera.far_plane.value_or(past_all);
    if (view.orthographic) view.far_plane = std::min(view.far_plane, past_all);
    constexpr double min_far_over_near = 1.001;  // Keeps the projection finite if `near` is set past the whole scene.
    view.far_plane = std::max(view.far_plane, view.near_plane * min_far_over_near);
    if (view.orthographic) fit_orthographic_planes(view, scene, picture_size.y);
    return view;
}

}  // namespace gnomon
