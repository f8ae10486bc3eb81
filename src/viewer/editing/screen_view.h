#pragma once

#include "scene/viewpoint.h"

namespace gnomon::viewer {

struct Line {
    dvec3 origin{0};
    dvec3 direction{0, 0, -1};  // Unit length.

    dvec3 at(double distance) const { return origin + direction * distance; }
};

/// Maps between world space and the picture on screen. A *place* is in window units from the picture's top left.
struct ScreenView {
    Viewpoint viewpoint;  // In world space.
    dvec2 size{1};

    /// None for a point behind the camera.
    std::optional<dvec2> place_of(const dvec3& point) const {
        const dvec3 projected = viewpoint.project(point);
        if (projected.z < viewpoint.near_plane) return {};
        return size * dvec2(0.5 + 0.5 * projected.x, 0.5 - 0.5 * projected.y);
    }

    dvec3 point_at(dvec2 place, double depth) const {
        return viewpoint.point_at({2 * place.x / size.x - 1, 1 - 2 * place.y / size.y}, depth);
    }

    /// It starts on the near plane.
    Line ray_through(dvec2 place) const {
        return {point_at(place, viewpoint.near_plane), glm::normalize(point_at(place, 1) - point_at(place, 0))};
    }

    dvec3 direction_to(const dvec3& point) const {
        return viewpoint.orthographic ? viewpoint.forward : glm::normalize(point - viewpoint.eye);
    }

    /// The length that one window unit covers at a point.
    double metres_per_unit(const dvec3& point) const {
        const double depth = std::abs(glm::dot(point - viewpoint.eye, viewpoint.forward));
        return 2 * viewpoint.half_size.y * (viewpoint.orthographic ? 1 : depth) / size.y;
    }
};

}  // namespace gnomon::viewer
