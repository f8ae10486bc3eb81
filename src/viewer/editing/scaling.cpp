#include "viewer/editing/scaling.h"

#include <algorithm>

#include "core/significant_digits.h"
#include "viewer/editing/movement.h"

namespace gnomon::viewer {
namespace {

constexpr int digits = 9;  // Drops rounding's stray ones.

void scale_number(double& value, double factor) {
    if (value != 0) value = std::copysign(to_significant_digits(std::abs(value * factor), digits), value);
}

void scale_point(dvec3& point, const Scaling& scaling) {
    point -= scaling.pivot;
    for (int axis = 0; axis < 3; ++axis) scale_number(point[axis], scaling.factor);
    point += scaling.pivot;
}

void scale_path(std::vector<PathKey>& path, const Scaling& scaling) {
    for (PathKey& key : path) {
        if (key.position) scale_point(*key.position, scaling);
        if (key.target) scale_point(*key.target, scaling);
        if (key.intensity) scale_number(*key.intensity, scaling.factor * scaling.factor);
    }
}

}  // namespace

Camera scaled(Camera camera, const Scaling& scaling) {
    scale_point(camera.position, scaling);
    scale_point(camera.target, scaling);
    scale_path(camera.path, scaling);
    for (std::optional<double>* length : {&camera.ortho_height, &camera.near_plane, &camera.far_plane}) {
        if (*length) scale_number(**length, scaling.factor);
    }
    return camera;
}

std::optional<Scaling> scale_surroundings(SceneDescription& description, const ModelPlacement& before,
                                          const ModelPlacement& after) {
    const dvec3 factors = after.scale / before.scale;
    const Scaling scaling{after.position, factors.x};
    const bool is_even = glm::distance(factors, dvec3(factors.x)) < 1e-9 * factors.x;
    if (!is_even || factors.x == 1 || after.ground ||
        std::ranges::count(description.models, false, &ModelPlacement::ground) > 1)
        return {};
    for (Camera& camera : description.cameras) camera = scaled(camera, scaling);
    for (Light& light : description.lights) {
        if (light.type == LightType::directional) continue;
        scale_point(light.position, scaling);
        scale_path(light.path, scaling);
        scale_number(light.size, scaling.factor);
        scale_number(light.range, scaling.factor);
        scale_number(light.intensity, scaling.factor * scaling.factor);
    }
    for (ModelPlacement& model : description.models) {
        if (!model.ground) continue;
        scale_point(model.position, scaling);
        for (int axis = 0; axis < 3; ++axis) scale_number(model.scale[axis], scaling.factor);
    }
    scale_number(description.shadow.max_distance, scaling.factor);
    if (description.shadow.dynamic_distance) scale_number(*description.shadow.dynamic_distance, scaling.factor);
    scale_number(description.bake.texels_per_metre, 1 / scaling.factor);
    if (description.fog.density > 0) scale_number(description.fog.distance, scaling.factor);
    scale_number(description.fog.density, 1 / scaling.factor);
    return scaling;
}

}  // namespace gnomon::viewer
