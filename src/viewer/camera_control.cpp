#include "viewer/camera_control.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "scene/scene.h"
#include "scene/viewpoint.h"

namespace gnomon::viewer {
namespace {

/// The camera's basis as the renderer builds it, which is valid even if it looks along its up vector.
Viewpoint axes_of(const Camera& camera) {
    return viewpoint_of(camera, Scene{}, {1, 1});
}

/// The vector from the camera to its target, rotated right and down by `angles`.
dvec3 rotated_view_vector(const Camera& camera, dvec2 angles) {
    constexpr double pole_margin = 0.5;  // Degrees. At the pole itself, the view would flip.
    const Viewpoint axes = axes_of(camera);
    const dvec3 up = glm::normalize(camera.up);
    const double from_up = glm::degrees(std::acos(std::clamp(glm::dot(axes.forward, up), -1.0, 1.0)));
    const double down = std::clamp(from_up + angles.y, pole_margin, 180 - pole_margin) - from_up;
    return glm::angleAxis(glm::radians(-angles.x), up) * glm::angleAxis(glm::radians(-down), axes.right) *
           (camera.target - camera.position);
}

void shift(Camera& camera, const dvec3& offset) {
    camera.position += offset;
    camera.target += offset;
}

}  // namespace

void orbit(Camera& camera, dvec2 angles) {
    camera.position = camera.target - rotated_view_vector(camera, angles);
}

void look(Camera& camera, dvec2 angles) {
    camera.target = camera.position + rotated_view_vector(camera, angles);
}

void pan(Camera& camera, dvec2 offset) {
    const Viewpoint axes = axes_of(camera);
    const double height =
        2 * axes.half_size.y * (axes.orthographic ? 1 : glm::distance(camera.position, camera.target));
    shift(camera, (axes.up * offset.y - axes.right * offset.x) * height);
}

void zoom(Camera& camera, double steps) {
    constexpr double ratio_per_step = 0.88;  // About five clicks of the wheel halve the distance.
    constexpr double shortest = 1e-5;        // Metres. The view vector must neither vanish nor overflow.
    constexpr double longest = 1e9;
    const double factor = std::pow(ratio_per_step, steps);
    const auto bounded = [&](double length) { return std::clamp(length * factor, shortest, longest); };
    if (camera.ortho_height) {
        camera.ortho_height = bounded(*camera.ortho_height);
    } else {
        camera.position =
            camera.target - axes_of(camera).forward * bounded(glm::distance(camera.position, camera.target));
    }
}

void fly(Camera& camera, const dvec3& offset) {
    const Viewpoint axes = axes_of(camera);
    shift(camera, axes.right * offset.x + glm::normalize(camera.up) * offset.y + axes.forward * offset.z);
}

Camera observer_camera(Camera camera, double distance) {
    // In units of `distance`. With this field of view, they keep a frustum and its cascades in the picture.
    constexpr double aim_ahead = 0.55;
    constexpr double rise = 1.3;
    constexpr double step_aside = 0.9;  // Both left and back.
    constexpr double fov = 55;
    const Viewpoint axes = axes_of(camera);
    camera.target = camera.position + axes.forward * (aim_ahead * distance);
    camera.position += (axes.up * rise - (axes.right + axes.forward) * step_aside) * distance;
    camera.ortho_height = camera.near_plane = camera.far_plane = std::nullopt;
    camera.fov = fov;
    return camera;
}

dvec2 sun_angles(const dvec3& light_direction) {
    const dvec3 to_sun = -glm::normalize(light_direction);
    return glm::degrees(dvec2(std::atan2(to_sun.x, -to_sun.z), std::asin(std::clamp(to_sun.y, -1.0, 1.0))));
}

dvec3 light_direction(dvec2 sun_angles) {
    constexpr double steepest = 89.9;  // Straight overhead, the azimuth would be lost.
    const double azimuth = glm::radians(sun_angles.x);
    const double elevation = glm::radians(std::clamp(sun_angles.y, -steepest, steepest));
    return -dvec3(std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
                  -std::cos(azimuth) * std::cos(elevation));
}

}  // namespace gnomon::viewer
