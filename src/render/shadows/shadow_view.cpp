#include "render/shadows/shadow_view.h"

#include "render/scene/box_maths.h"

namespace gnomon {

Projection ShadowView::projection() const {
    const double half_width = texel_size * resolution / 2;
    const dvec3 origin(corner + half_width, near_z);
    const vec3 eye = glm::transpose(light_from_scene) * origin;
    const dmat3 scale(1 / half_width, 0, 0, 0, 1 / half_width, 0, 0, 0, 1 / (far_z - near_z));
    dmat4 clip_from_eye(scale * light_from_scene);
    clip_from_eye[3] = dvec4(scale * (light_from_scene * dvec3(eye) - origin), 1);  // Undoes the rounding of `eye`.
    return {clip_from_eye, eye};
}

Bounds ShadowView::footprint(const Bounds& box) const {
    const Bounds rotated = transformed_bounds(box, light_from_scene);
    return {{texel_of(rotated.min), rotated.min.z}, {texel_of(rotated.max), rotated.max.z}};
}

}  // namespace gnomon
