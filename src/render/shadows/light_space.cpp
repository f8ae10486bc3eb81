#include "render/shadows/light_space.h"

#include <algorithm>

namespace gnomon {

LightSpace light_space_of(const Light& sun, std::span<const Bounds> scene_boxes) {
    std::vector<shadows::Box> boxes;
    Bounds scene;
    for (const Bounds& box : scene_boxes) {
        scene.add(box);
        boxes.push_back({box.min, box.max});
    }
    const double radius = std::tan(glm::radians(sun.size / 2));
    // No caster is farther from its receiver than the light's longest path through the scene's bounds.
    const dvec3 crossings = dvec3(scene.size()) / glm::max(glm::abs(glm::normalize(sun.direction)), 1e-9);
    return {shadows::light_space(sun.direction, boxes), radius,
            radius * std::min({crossings.x, crossings.y, crossings.z})};
}

ShadowView view_of(const shadows::Map& map) {
    return {.light_from_scene = map.light_from_world,
            .corner = map.corner,
            .texel_size = map.texel_size,
            .resolution = map.resolution,
            .near_z = map.near_z,
            .far_z = map.far_z,
            .receiver_near_z = map.near_z,
            .sigma = map.sigma};
}

}  // namespace gnomon
