#include "viewer/editing/movement.h"

#include "core/significant_digits.h"
#include "scene/motion/motion.h"
#include "viewer/camera_control.h"

namespace gnomon::viewer {
namespace {

constexpr double finest_metres = 1e-9;
constexpr double finest_degrees = 1e-3;
constexpr double finest_direction = 1e-4;  // Of a unit vector: less than a hundredth of a degree.
constexpr int scale_digits = 4;

/// A coordinate that does not move keeps all its digits.
void shift_point(dvec3& point, const dvec3& offset) {
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(offset[axis]) >= finest_metres) point[axis] = round_to(point[axis] + offset[axis], finest_metres);
    }
}

void shift_path(std::vector<PathKey>& path, const dvec3& offset) {
    for (PathKey& key : path) {
        if (key.position) shift_point(*key.position, offset);
        if (key.target) shift_point(*key.target, offset);
    }
}

/// Degrees about X, then Y, then Z, after a further turn. Of all the angles that give that rotation, it takes those
/// nearest to the old ones, so that a turn about one axis changes one number.
dvec3 turned_angles(const dvec3& degrees, const glm::dquat& turn) {
    const dmat3 matrix = glm::mat3_cast(turn) * model_axes({.rotation = degrees}, 0);
    const double cos_y = std::hypot(matrix[0].x, matrix[0].y);
    constexpr double gimbal_lock = 1e-9;  // X and Z are then the same axis, and X is left as it was.
    const double x = cos_y > gimbal_lock ? std::atan2(matrix[1].z, matrix[2].z) : glm::radians(degrees.x);
    const dvec3 y_axis = matrix[1] * std::cos(x) - matrix[2] * std::sin(x);  // As Z alone has turned it.
    const dvec3 first = glm::degrees(dvec3(x, std::atan2(-matrix[0].z, cos_y), std::atan2(-y_axis.x, y_axis.y)));
    const dvec3 second(first.x + 180, 180 - first.y, first.z + 180);
    const auto change_to = [&](const dvec3& angles) {
        return angles - degrees - 360.0 * glm::round((angles - degrees) / 360.0);
    };
    const auto length = [&](const dvec3& angles) { return glm::length(change_to(angles)); };
    dvec3 result = degrees + change_to(length(first) <= length(second) ? first : second);
    for (int axis = 0; axis < 3; ++axis) result[axis] = round_to(result[axis], finest_degrees);
    return result;
}

dvec3 turned_direction(const dvec3& direction, const glm::dquat& turn) {
    dvec3 result = turn * glm::normalize(direction);
    for (int axis = 0; axis < 3; ++axis) result[axis] = round_to(result[axis], finest_direction);
    return result;
}

/// The turn that takes a sun on the horizon, towards -Z, to where it shines along `direction`.
glm::dquat sun_orientation(const dvec3& direction) {
    const dvec2 angles = glm::radians(sun_angles(direction));
    return glm::angleAxis(-angles.x, dvec3(0, 1, 0)) * glm::angleAxis(angles.y, dvec3(1, 0, 0));
}

bool has_turn(const Movement& movement) {
    return movement.turn != glm::identity<glm::dquat>();
}

}  // namespace

ModelPlacement moved(ModelPlacement model, const Movement& movement, double time) {
    const dmat3 axes = model_axes(model, time);
    const dvec3 arm = dvec3(world_from_model(model, time)[3]) - movement.pivot;
    const dvec3 new_arm = movement.turn * (axes * (movement.factors * (glm::transpose(axes) * arm)));
    const dvec3 offset = movement.offset + (new_arm - arm);
    shift_point(model.position, offset);
    shift_path(model.path, offset);
    for (int axis = 0; axis < 3; ++axis) {
        if (movement.factors[axis] != 1)
            model.scale[axis] = to_significant_digits(model.scale[axis] * movement.factors[axis], scale_digits);
    }
    if (!has_turn(movement)) return model;
    model.rotation = turned_angles(model.rotation, movement.turn);
    for (PathKey& key : model.path) {
        if (key.rotation) key.rotation = turned_angles(*key.rotation, movement.turn);
    }
    return model;
}

Light moved(Light light, const Movement& movement) {
    if (light.type != LightType::directional) {
        shift_point(light.position, movement.offset);
        shift_path(light.path, movement.offset);
    }
    if (!has_turn(movement)) return light;
    light.direction = turned_direction(light.direction, movement.turn);
    for (PathKey& key : light.path) {
        if (key.direction) key.direction = turned_direction(*key.direction, movement.turn);
    }
    return light;
}

Camera moved(Camera camera, const Movement& movement) {
    shift_point(camera.position, movement.offset);
    shift_point(camera.target, movement.offset);
    shift_path(camera.path, movement.offset);
    return camera;
}

Light aimed(const Light& sun, const dvec3& direction, double time) {
    const dvec3 now = lights_at({sun}, time).front().direction;
    // Otherwise rounding could keep a sun that is held still from ever coming to rest.
    if (glm::distance(glm::normalize(now), glm::normalize(direction)) < 2 * finest_direction) return sun;
    return moved(sun, {.turn = sun_orientation(direction) * glm::inverse(sun_orientation(now))});
}

Camera moved_to_view(const Camera& camera, Camera view, double time) {
    constexpr double precision = 1e-4;  // Of the distance to the target.
    const double step = power_of_ten_below(precision * glm::distance(view.position, view.target));
    const auto offset = [&](const dvec3& from, dvec3 to) {
        for (int axis = 0; axis < 3; ++axis) to[axis] = round_to(to[axis] - from[axis], step);
        return to;
    };
    const Camera now = camera_at(camera, time);
    view.path = camera.path;
    for (PathKey& key : view.path) {
        if (key.position) shift_point(*key.position, offset(now.position, view.position));
        if (key.target) shift_point(*key.target, offset(now.target, view.target));
        if (key.up && view.up != now.up)
            key.up = turned_direction(*key.up, glm::dquat(glm::normalize(now.up), glm::normalize(view.up)));
    }
    return view;
}

dmat3 model_axes(const ModelPlacement& model, double time) {
    const dmat3 scaled(world_from_model(model, time));
    return {scaled[0] / model.scale.x, scaled[1] / model.scale.y, scaled[2] / model.scale.z};
}

double round_to(double value, double step) {
    constexpr double per_unit = 1e9;  // Exact as a double, so dividing by it gives the double nearest to the decimal.
    const double multiple = std::round(value / step) * step;
    return step * per_unit > 0.5 ? std::round(multiple * per_unit) / per_unit + 0.0 : multiple;
}

double power_of_ten_below(double value) {
    return std::pow(10.0, std::floor(std::log10(value)));
}

}  // namespace gnomon::viewer
