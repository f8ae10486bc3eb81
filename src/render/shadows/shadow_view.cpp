#include "render/shadows/shadow_view.h"

#include <algorithm>

#include "scene/geometry/box_maths.h"

namespace gnomon {
namespace {

Projection perspective_projection(const ShadowView& view, const LampEye& lamp) {
    const double half_width = view.texel_size * view.resolution / 2;
    const dvec2 centre = view.corner + half_width - 1.0;
    const dmat3 axes = glm::transpose(view.light_from_scene);
    // Clip-space z only places the near plane, since the fragment shader writes the depth.
    const dmat4 rows(dvec4((axes[0] - centre.x * axes[2]) / half_width, 0),
                     dvec4((axes[1] - centre.y * axes[2]) / half_width, 0), dvec4(0, 0, 0, lamp.near_plane),
                     dvec4(axes[2], 0));
    const double scale = 1 / (view.far_z - view.near_z);
    return {glm::transpose(rows), lamp.position, vec3(scale, -(view.near_z + lamp.origin_z) * scale, lamp.bulb_radius)};
}

Bounds perspective_bounds(const Bounds& box, const dmat3& face_from_scene, const LampEye& lamp) {
    const Bounds offsets{box.min - lamp.position, box.max - lamp.position};
    const Bounds turned = transformed_bounds(offsets, face_from_scene);
    const float nearest = glm::length(glm::clamp(vec3(0), offsets.min, offsets.max));
    if (turned.max.z < lamp.near_plane || nearest > lamp.range) return {};
    const float farthest = glm::length(glm::max(-offsets.min, offsets.max));
    const float front = std::max(turned.min.z, lamp.near_plane);
    const vec2 low = glm::min(vec2(turned.min) / front, vec2(turned.min) / turned.max.z);
    const vec2 high = glm::max(vec2(turned.max) / front, vec2(turned.max) / turned.max.z);
    return {{low + 1.0F, std::log(std::max(nearest, lamp.near_plane)) - lamp.origin_z},
            {high + 1.0F, std::log(farthest) - lamp.origin_z}};
}

}  // namespace

Projection ShadowView::projection() const {
    if (lamp) return perspective_projection(*this, *lamp);
    const double half_width = texel_size * resolution / 2;
    const dvec3 origin(corner + half_width, near_z);
    const vec3 eye = glm::transpose(light_from_scene) * origin;
    const dmat3 scale(1 / half_width, 0, 0, 0, 1 / half_width, 0, 0, 0, 1 / (far_z - near_z));
    dmat4 clip_from_eye(scale * light_from_scene);
    clip_from_eye[3] = dvec4(scale * (light_from_scene * dvec3(eye) - origin), 1);  // Undoes the rounding of `eye`.
    return {clip_from_eye, eye};
}

Bounds ShadowView::light_space_bounds(const Bounds& box) const {
    return lamp ? perspective_bounds(box, light_from_scene, *lamp) : transformed_bounds(box, light_from_scene);
}

Bounds ShadowView::footprint(const Bounds& box) const {
    const Bounds rotated = light_space_bounds(box);
    const auto texel_of = [this](const vec3& point) { return (dvec2(point) - corner) / texel_size; };
    return {{texel_of(rotated.min), rotated.min.z}, {texel_of(rotated.max), rotated.max.z}};
}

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
