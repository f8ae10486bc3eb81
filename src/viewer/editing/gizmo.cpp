#include "viewer/editing/gizmo.h"

#include <algorithm>

namespace gnomon::viewer {
namespace {

using Shape = GizmoHandle::Shape;

// Lengths are shares of the gizmo's size.
constexpr double arrow_start = 0.2;
constexpr double square_start = 0.3;
constexpr double square_end = 0.5;
constexpr double ring_radius = 0.85;
constexpr double grab_distance = 0.11;

constexpr int ring_segments = 48;
constexpr double min_facing = 0.2;    // The sine of the least angle between the line of sight and an arrow or a plane.
constexpr double free_degrees = 0.1;  // The steps without snapping.
constexpr double free_factor = 0.01;

double distance_to_line(const std::vector<dvec2>& places, dvec2 place) {
    double nearest = glm::distance(places.front(), place);
    for (size_t index = 1; index < places.size(); ++index) {
        const dvec2 start = places[index - 1];
        const dvec2 span = places[index] - start;
        if (span == dvec2(0)) continue;
        const double along = std::clamp(glm::dot(place - start, span) / glm::dot(span, span), 0.0, 1.0);
        nearest = std::min(nearest, glm::distance(start + along * span, place));
    }
    return nearest;
}

/// From the pivot to where the ray through `place` meets the plane through the pivot.
std::optional<dvec3> arm_on_plane(const Gizmo& gizmo, const dvec3& normal, dvec2 place) {
    constexpr double min_slope = 0.005;  // Nearer to the horizon, a pixel would fling the element out of sight.
    const Line ray = gizmo.view.ray_through(place);
    const double slope = glm::dot(ray.direction, normal);
    if (std::abs(slope) < min_slope) return {};
    const double distance = glm::dot(gizmo.pivot - ray.origin, normal) / slope;
    if (distance < 0) return {};
    return ray.at(distance) - gizmo.pivot;
}

/// The plane in which the mouse drags a handle. For an arrow, it holds the axis and faces the camera.
dvec3 drag_normal(const Gizmo& gizmo, const GizmoHandle& handle) {
    const dvec3 axis = gizmo.axes[handle.axis];
    const dvec3 sight = gizmo.view.direction_to(gizmo.pivot);
    if (handle.shape == Shape::arrow) return glm::normalize(sight - axis * glm::dot(sight, axis));
    return handle.shape == Shape::centre || std::abs(glm::dot(sight, axis)) < min_facing ? sight : axis;
}

dvec3 drag_offset(const Gizmo& gizmo, const GizmoHandle& handle, const dvec3& dragged, double step) {
    dvec3 offset(0);
    for (int axis = 0; axis < 3; ++axis) {
        if ((axis == handle.axis) != (handle.shape == Shape::arrow) || std::abs(dragged[axis]) == 0) continue;
        offset[axis] = round_to(gizmo.position[axis] + dragged[axis], step) - gizmo.position[axis];
    }
    return offset;
}

/// In radians. A ring that is seen edge on rolls under the mouse like a wheel.
double drag_angle(const Gizmo& gizmo, const dvec3& axis, const dvec3& normal, const dvec3& from, const dvec3& to) {
    if (normal == axis) return std::atan2(glm::dot(glm::cross(from, to), axis), glm::dot(from, to));
    const double radius = ring_radius * gizmo.size * gizmo.view.metres_per_unit(gizmo.pivot);
    return glm::dot(to - from, glm::normalize(glm::cross(normal, axis))) / radius;
}

}  // namespace

std::vector<GizmoHandle> Gizmo::handles() const {
    std::vector<GizmoHandle> all;
    if (!view.place_of(pivot)) return all;
    const double length = size * view.metres_per_unit(pivot);
    const auto add = [&](Shape shape, int axis, const std::vector<dvec3>& arms) {
        GizmoHandle handle{shape, axis};
        for (const dvec3& arm : arms) {
            if (const auto place = view.place_of(pivot + length * arm)) handle.places.push_back(*place);
        }
        if (handle.places.size() == arms.size()) all.push_back(std::move(handle));
    };
    if (mode == GizmoMode::scale) add(Shape::centre, 0, {dvec3(0)});
    for (int axis = 0; axis < 3; ++axis) {
        const dvec3 u = axes[(axis + 1) % 3];
        const dvec3 v = axes[(axis + 2) % 3];
        const dvec3 sight = view.direction_to(pivot);
        if (mode == GizmoMode::turn) {
            std::vector<dvec3> ring;
            for (int step = 0; step <= ring_segments; ++step) {
                const double angle = 2 * std::numbers::pi * step / ring_segments;
                ring.push_back(ring_radius * (u * std::cos(angle) + v * std::sin(angle)));
            }
            add(Shape::ring, axis, ring);
            continue;
        }
        if (glm::length(glm::cross(sight, axes[axis])) >= min_facing)
            add(Shape::arrow, axis, {arrow_start * axes[axis], axes[axis]});
        if (mode == GizmoMode::move && std::abs(glm::dot(sight, axes[axis])) >= min_facing) {
            const auto corner = [&](bool far_u, bool far_v) {
                return u * (far_u ? square_end : square_start) + v * (far_v ? square_end : square_start);
            };
            add(Shape::square, axis,
                {corner(false, false), corner(true, false), corner(true, true), corner(false, true),
                 corner(false, false)});
        }
    }
    return all;
}

std::optional<GizmoHandle> Gizmo::handle_at(dvec2 place) const {
    std::optional<GizmoHandle> nearest;
    double least = grab_distance * size;
    for (const GizmoHandle& handle : handles()) {
        const double distance = distance_to_line(handle.places, place);
        if (distance >= least) continue;
        least = distance;
        nearest = handle;
    }
    return nearest;
}

std::optional<Movement> Gizmo::drag(const GizmoHandle& handle, dvec2 from, dvec2 to,
                                    const std::optional<SnapSteps>& snap) const {
    const dvec3 axis = axes[handle.axis];
    const dvec3 normal = drag_normal(*this, handle);
    const std::optional<dvec3> start = arm_on_plane(*this, normal, from);
    const std::optional<dvec3> end = arm_on_plane(*this, normal, to);
    if (!start || !end) return {};

    Movement movement{pivot};
    if (mode == GizmoMode::move) {
        const double step = snap ? snap->metres : power_of_ten_below(view.metres_per_unit(pivot));
        movement.offset = drag_offset(*this, handle, *end - *start, step);
    } else if (mode == GizmoMode::turn) {
        const double degrees = glm::degrees(drag_angle(*this, axis, normal, *start, *end));
        movement.turn = glm::angleAxis(glm::radians(round_to(degrees, snap ? snap->degrees : free_degrees)), axis);
    } else {
        // From the centre, a drag of the gizmo's size to the right or up doubles the scale.
        const bool is_uniform = handle.shape == Shape::centre;
        const double factor = is_uniform ? std::exp2((to.x - from.x + from.y - to.y) / size)
                                         : glm::dot(*end, axis) / glm::dot(*start, axis);
        const double step = snap ? snap->factor : free_factor;
        constexpr double largest = 100;
        const double rounded = std::clamp(round_to(factor, step), step, largest);
        if (is_uniform) movement.factors = dvec3(rounded);
        movement.factors[handle.axis] = rounded;
    }
    return movement;
}

}  // namespace gnomon::viewer
