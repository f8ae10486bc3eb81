#include "render/lights/nearby_walls.h"

#include <algorithm>

#include "scene/geometry/triangle_pieces.h"

namespace gnomon {
namespace {

/// The closest point of each triangle within `reach`, relative to the lamp.
std::vector<vec3> closest_points(const GpuMeshes& statics, const LampEye& eye, float reach) {
    const auto is_in_bulb = [&](const vec3& corner) { return glm::length(corner) <= eye.bulb_radius; };
    std::vector<vec3> points;
    for (const Cluster& cluster : statics.clusters()) {
        const vec3 on_bounds = glm::clamp(eye.position, cluster.bounds.min, cluster.bounds.max);
        if (!cluster.casts_shadows || glm::distance(on_bounds, eye.position) >= reach) continue;
        statics.for_each_triangle(cluster, 0, [&](Triangle corners) {
            for (vec3& corner : corners) corner -= eye.position;
            const dvec3 weights = nearest_weights({corners[0], corners[1], corners[2]}, dvec3(0));
            const vec3 closest = dmat3(corners[0], corners[1], corners[2]) * weights;
            if (glm::length(closest) < reach && !std::ranges::all_of(corners, is_in_bulb)) points.push_back(closest);
        });
    }
    return points;
}

}  // namespace

void find_nearby_walls(const GpuMeshes& statics, const LampEye& eye, glsl::LightUniforms& light) {
    const float reach = light.radius / glsl::radius_per_wall_distance;
    light.wall_distance = light.second_wall_distance = reach;
    const std::vector<vec3> points = closest_points(statics, eye, reach);
    for (const vec3& point : points) {
        if (glm::length(point) >= light.wall_distance) continue;
        light.wall_distance = glm::length(point);
        light.to_wall = point / std::max(light.wall_distance, eye.near_plane);
    }
    constexpr float same_wall = 0.9F;  // Of its distance: allows for a wall that is not quite flat.
    for (const vec3& point : points) {
        if (glm::dot(point, light.to_wall) < same_wall * light.wall_distance)
            light.second_wall_distance = std::min(light.second_wall_distance, glm::length(point));
    }
}

}  // namespace gnomon
