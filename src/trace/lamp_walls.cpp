#include "trace/lamp_walls.h"

#include <algorithm>
#include <array>

#include "trace/sampling.h"

namespace gnomon {

LampWalls::LampWalls(const RayScene& rays, const vec3& centre, float radius)
    : rays_(&rays), centre_(centre), radius_(radius) {
    constexpr int count = 64;
    constexpr float past_sphere = 1.5F;  // So that some ray finds a wall which only just cuts it.
    for (int index = 0; index < count && radius > 0 && !touches_wall_; ++index)
        touches_wall_ = distance_to_wall(sphere_direction(index, count), past_sphere * radius).has_value();
}

std::optional<Ray> LampWalls::stopped_ray(const vec3& position) const {
    if (!touches_wall_ || position == centre_) return {};
    constexpr float stop_short = 0.9999F, past_wall = 0.9F;
    const float distance = glm::distance(centre_, position);
    const vec3 to_centre = (centre_ - position) / distance;
    const std::optional<float> wall = distance_to_wall(-to_centre, stop_short * distance);
    return wall ? std::optional(Ray{position, to_centre, distance - past_wall * *wall}) : std::nullopt;
}

std::optional<float> LampWalls::distance_to_wall(const vec3& direction, float max_distance) const {
    constexpr float bulb_tolerance = 1.01F;  // For a bulb that is modelled exactly on the sphere.
    constexpr float step = 0.01F;            // Of the radius: past a hit on the bulb.
    const auto is_inside = [this](const vec3& corner) {
        return glm::distance(corner, centre_) <= bulb_tolerance * radius_;
    };
    for (float start = 0; start < max_distance; start += step * radius_) {
        const Hit hit =
            rays_->closest_hit({centre_ + start * direction, direction, max_distance - start}, RayKind::solid);
        if (!hit) break;
        start += hit.distance;
        const Mesh& mesh = rays_->mesh(hit.mesh);
        const uvec3 indices = mesh.triangles[hit.triangle];
        const std::array corners{mesh.positions[indices.x], mesh.positions[indices.y], mesh.positions[indices.z]};
        if (std::ranges::all_of(corners, is_inside)) continue;
        const vec3 normal = glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
        if (start * std::abs(glm::dot(direction, normal)) < radius_) return start;
        break;
    }
    return std::nullopt;
}

}  // namespace gnomon
