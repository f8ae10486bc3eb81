#include "viewer/camera_control.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "scene/scene.h"
#include "scene/viewpoint.h"

namespace gnomon::viewer {
namespace {

/// The same axes as the picture has, also for a camera that looks along its up vector.
Viewpoint axes_of(const Camera& camera) {
    return viewpoint_of(camera, Scene{}, {1, 1});
}

/// The line from the camera to its target, turned right and down. It stops short of the poles.
dvec3 rotated_view_vector(const Camera& camera, dvec2 angles) {
    constexpr double pole_margin = 0.5;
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
    const double factor = std::pow(0.88, steps);
    const auto bounded = [factor](double length) { return std::clamp(length * factor, 1e-5, 1e9); };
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
    const Viewpoint axes = axes_of(camera);
    camera.target = camera.position + axes.forward * (0.55 * distance);
    camera.position += (axes.up * 1.3 - axes.right * 0.9 - axes.forward * 0.9) * distance;
    camera.ortho_height = camera.near_plane = camera.far_plane = std::nullopt;
    camera.fov = 55;
    return camera;
}

dvec2 sun_angles(const dvec3& light_direction) {
    const dvec3 to_sun = -glm::normalize(light_direction);
    return glm::degrees(dvec2(std::atan2(to_sun.x, -to_sun.z), std::asin(std::clamp(to_sun.y, -1.0, 1.0))));
}

dvec3 light_direction(dvec2 sun_angles) {
    const double bearing = glm::radians(sun_angles.x);
    const double elevation = glm::radians(std::clamp(sun_angles.y, -89.9, 89.9));
    return -dvec3(std::sin(bearing) * std::cos(elevation), std::sin(elevation),
                  -std::cos(bearing) * std::cos(elevation));
}

}  // namespace gnomon::viewer
