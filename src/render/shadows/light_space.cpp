#include "render/shadows/light_space.h"

#include <algorithm>

#include "render/scene/box_maths.h"

namespace gnomon {
namespace {

dmat3 light_rotation(const dvec3& direction) {
    constexpr double nearly_vertical = 0.9999;  // Past this, the cross product with the up axis is too short to trust.
    const dvec3 z = glm::normalize(direction);
    const dvec3 x = glm::normalize(glm::cross(std::abs(z.y) < nearly_vertical ? dvec3(0, 1, 0) : dvec3(0, 0, 1), z));
    return glm::transpose(dmat3(x, glm::cross(z, x), z));
}

}  // namespace

LightSpace light_space_of(const Light& sun, std::span<const Bounds> scene_boxes) {
    LightSpace space{.light_from_scene = light_rotation(sun.direction),
                     .sun_radius = std::tan(glm::radians(sun.size / 2))};
    Bounds scene;
    for (const Bounds& box : scene_boxes) {
        scene.add(box);
        space.bounds.add(space.boxes.emplace_back(transformed_bounds(box, space.light_from_scene)));
    }
    // No caster is farther from its receiver than the light's longest path through the scene's bounds.
    const dvec3 crossings = dvec3(scene.size()) / glm::max(glm::abs(glm::normalize(sun.direction)), 1e-9);
    space.widest_penumbra = space.sun_radius * std::min({crossings.x, crossings.y, crossings.z});
    return space;
}

}  // namespace gnomon
