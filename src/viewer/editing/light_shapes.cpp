#include "viewer/editing/light_shapes.h"

#include <algorithm>

namespace gnomon::viewer {
namespace {

/// The points at one angle from an axis, and at one distance from an apex on it.
struct Cone {
    dvec3 apex;
    dvec3 axis;
    double degrees;
    double length;

    dvec3 rim_at(double turns) const {
        const dvec3 u = glm::normalize(glm::cross(axis, std::abs(axis.y) < 0.9 ? dvec3(0, 1, 0) : dvec3(1, 0, 0)));
        const double around = 2 * std::numbers::pi * turns;
        const dvec3 outwards = u * std::cos(around) + glm::cross(axis, u) * std::sin(around);
        return apex + length * (axis * std::cos(glm::radians(degrees)) + outwards * std::sin(glm::radians(degrees)));
    }

    void add_rim(std::vector<Segment>& segments) const {
        constexpr int count = 48;
        for (int step = 0; step < count; ++step) {
            segments.push_back({rim_at(1.0 * step / count), rim_at((step + 1.0) / count)});
        }
    }

    void add_sides(std::vector<Segment>& segments) const {
        constexpr int count = 4;
        for (int step = 0; step < count; ++step) segments.push_back({apex, rim_at(1.0 * step / count)});
    }
};

}  // namespace

std::vector<Segment> light_shape(const Light& light, const dvec3& place, double length) {
    std::vector<Segment> segments;
    const dvec3 direction = glm::normalize(light.direction);
    if (light.type == LightType::point) {
        for (int axis = 0; axis < 3; ++axis) Cone{place, dmat3(1)[axis], 90, length}.add_rim(segments);
    } else if (light.type == LightType::spot) {
        const Cone outer{place, direction, light.angle, length};
        outer.add_rim(segments);
        outer.add_sides(segments);
        if (light.inner_angle > 0)
            Cone{place, direction, std::min(light.inner_angle, light.angle), length}.add_rim(segments);
    } else {
        constexpr double head_degrees = 20;
        const dvec3 tip = place + direction * length;
        segments.push_back({place, tip});
        Cone{tip, -direction, head_degrees, length / 4}.add_sides(segments);
    }
    return segments;
}

}  // namespace gnomon::viewer
