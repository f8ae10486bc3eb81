#include "scene/motion/motion.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

namespace gnomon {
namespace {

struct Knot {
    double time;
    dvec3 value;  // A number is held three times.
};

enum class Kind { place, direction, amount };

/// The keys that hold one property, in order of time.
template <typename Value>
std::vector<Knot> knots_of(const std::vector<PathKey>& path, std::optional<Value> PathKey::*property,
                           Kind kind = Kind::place) {
    std::vector<Knot> knots;
    for (const PathKey& key : path) {
        const std::optional<Value>& given = key.*property;
        if (!given) continue;
        const dvec3 value(*given);
        knots.push_back({key.time, kind == Kind::direction && value != dvec3(0) ? glm::normalize(value) : value});
    }
    std::ranges::stable_sort(knots, {}, &Knot::time);
    const auto same_time = [](const Knot& a, const Knot& b) { return a.time == b.time; };
    knots.erase(std::unique(knots.begin(), knots.end(), same_time), knots.end());
    return knots;
}

/// The Catmull-Rom tangent at a knot. A path that ends where it starts wraps round, so that its loop has no corner.
/// Next to two equal keys the tangent is zero, so that the object holds still between them.
dvec3 velocity_at(const std::vector<Knot>& knots, size_t index) {
    const size_t last = knots.size() - 1;
    const bool closed = knots.front().value == knots.back().value;
    const size_t before = index > 0 ? index - 1 : (closed ? last - 1 : 0);
    const size_t after = index < last ? index : (closed ? 0 : last - 1);
    const auto step = [&](size_t from) { return knots[from + 1].value - knots[from].value; };
    const auto span = [&](size_t from) { return knots[from + 1].time - knots[from].time; };
    if (step(before) == dvec3(0) || step(after) == dvec3(0)) return dvec3(0);
    return (step(before) + step(after)) / (span(before) + span(after));
}

/// The cubic Hermite spline through the knots, or `otherwise` if there are none. An amount does not overshoot.
dvec3 spline_at(const std::vector<Knot>& knots, Kind kind, double time, const dvec3& otherwise) {
    if (knots.empty()) return otherwise;
    const size_t next = std::ranges::upper_bound(knots, time, {}, &Knot::time) - knots.begin();
    if (next == 0) return knots.front().value;
    if (next == knots.size()) return knots.back().value;
    const Knot& from = knots[next - 1];
    const double span = knots[next].time - from.time;
    const double t = (time - from.time) / span;
    const dvec3 value = from.value + (knots[next].value - from.value) * (t * t * (3 - 2 * t)) +
                        (velocity_at(knots, next - 1) * (1 - t) - velocity_at(knots, next) * t) * (span * t * (1 - t));
    if (kind == Kind::amount)
        return glm::clamp(value, glm::min(from.value, knots[next].value), glm::max(from.value, knots[next].value));
    constexpr double min_direction_length = 1e-9;  // Halfway between opposite directions only rounding error is left.
    const bool between_opposites = kind == Kind::direction && glm::length(value) < min_direction_length;
    return between_opposites ? from.value : value;
}

template <typename Value>
dvec3 value_at(const std::vector<PathKey>& path, std::optional<Value> PathKey::*property, double time,
               const Value& otherwise, Kind kind = Kind::place) {
    return spline_at(knots_of(path, property, kind), kind, time_in_loop(time, period_of(path)), dvec3(otherwise));
}

/// The share of a sun's light that is left as it sinks through the horizon. A light that is never above the horizon
/// is meant to shine from below.
double share_before_sunset(const Light& sun) {
    const auto is_above = [](const PathKey& key) { return key.direction && key.direction->y < 0; };
    if (sun.type != LightType::directional || std::ranges::none_of(sun.path, is_above)) return 1;
    constexpr double least_degrees = 2;  // Over which it fades, so that a film shows no jump.
    const double elevation = glm::degrees(std::asin(std::clamp(-glm::normalize(sun.direction).y, -1.0, 1.0)));
    return glm::smoothstep(0.0, std::max(sun.size, least_degrees), elevation);
}

}  // namespace

std::vector<dvec3> positions_at(const ModelPlacement& model, std::span<const double> times) {
    const std::vector<Knot> knots = model.dynamic ? knots_of(model.path, &PathKey::position) : std::vector<Knot>();
    const double period = period_of(model.path);
    std::vector<dvec3> positions;
    for (const double time : times)
        positions.push_back(spline_at(knots, Kind::place, time_in_loop(time, period), model.position));
    return positions;
}

double time_in_loop(double time, double period) {
    if (period <= 0) return 0;
    return time == period ? time : time - period * std::floor(time / period);
}

std::vector<double> loop_sample_times(double period, int max_steps) {
    constexpr double steps_per_second = 30;  // The usual rate of keyframes.
    constexpr double min_steps = 32;         // Enough to follow one full turn in a short loop.
    if (period <= 0) return {0};
    const int steps =
        static_cast<int>(std::clamp(std::round(period * steps_per_second), min_steps, static_cast<double>(max_steps)));
    std::vector<double> times(steps + 1, period);
    for (int step = 0; step < steps; ++step) times[step] = period * step / steps;
    return times;
}

double period_of(const std::vector<PathKey>& path) {
    double period = 0;
    for (const PathKey& key : path) period = std::max(period, key.time);
    return period;
}

double period_of(const ModelPlacement& model) {
    return std::ranges::max(loops_of(model));
}

std::vector<double> loops_of(const ModelPlacement& model) {
    if (!model.dynamic) return {0};
    std::vector loops{period_of(model.path)};
    for (int axis = 0; axis < 3; ++axis) loops.push_back(model.spin[axis] != 0 ? 360 / std::abs(model.spin[axis]) : 0);
    return loops;
}

std::optional<double> common_period(std::span<const double> loops) {
    constexpr double longest_wait = 120, tolerance = 1e-3;  // Seconds.
    constexpr int most_repeats = 64;
    const double longest = std::ranges::max(loops);
    for (int repeats = 1; repeats <= most_repeats && (repeats == 1 || repeats * longest <= longest_wait); ++repeats) {
        const auto ends = [&](double own) {
            return own == 0 || std::abs(std::remainder(repeats * longest, own)) < tolerance;
        };
        if (std::ranges::all_of(loops, ends)) return repeats * longest;
    }
    return std::nullopt;
}

Camera camera_at(const Camera& camera, double time) {
    Camera moved = camera;
    moved.position = value_at(camera.path, &PathKey::position, time, camera.position);
    moved.target = value_at(camera.path, &PathKey::target, time, camera.target);
    moved.up = value_at(camera.path, &PathKey::up, time, camera.up, Kind::direction);
    moved.fov = value_at(camera.path, &PathKey::fov, time, camera.fov, Kind::amount).x;
    moved.path.clear();
    return moved;
}

std::vector<Light> lights_at(const std::vector<Light>& lights, double time) {
    std::vector<Light> moved = lights;
    for (Light& light : moved) {
        light.position = value_at(light.path, &PathKey::position, time, light.position);
        light.direction = value_at(light.path, &PathKey::direction, time, light.direction, Kind::direction);
        light.color = value_at(light.path, &PathKey::color, time, light.color, Kind::amount);
        light.intensity = value_at(light.path, &PathKey::intensity, time, light.intensity, Kind::amount).x *
                          share_before_sunset(light);
        light.path.clear();
    }
    return moved;
}

dmat4 world_from_model(const ModelPlacement& model, double time) {
    dvec3 position = model.position;
    dvec3 degrees = model.rotation;
    if (model.dynamic) {
        position = value_at(model.path, &PathKey::position, time, position);
        degrees = value_at(model.path, &PathKey::rotation, time, degrees) + model.spin * time;
    }
    dmat4 transform = glm::translate(dmat4(1), position);
    for (int axis = 2; axis >= 0; --axis) {
        transform = glm::rotate(transform, glm::radians(std::fmod(degrees[axis], 360.0)), dmat3(1)[axis]);
    }
    return glm::scale(transform, model.scale);
}

}  // namespace gnomon
