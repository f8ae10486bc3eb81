#include "scene/motion/motion_bounds.h"

#include <algorithm>

#include "core/parallel.h"
#include "scene/geometry/box_maths.h"
#include "scene/motion/motion.h"

namespace gnomon {
namespace {

void add_corners(Bounds& bounds, const Bounds& box, const dmat4& transform) {
    for (const dvec3& corner : corners_of(box)) bounds.add(vec3(transform * dvec4(corner, 1)));
}

/// Of the dynamic primitives through their animations, in the model's space less `anchor`.
Bounds animated_bounds(const ModelInstance& instance, const dvec3& anchor) {
    constexpr int max_steps = 120;  // Few, since each step poses every vertex.
    const Model& model = *instance.model;
    const dmat4 anchor_from_model = glm::translate(dmat4(1), -anchor);
    const std::vector<double> times = loop_sample_times(duration_of(model, instance.animations), max_steps);
    std::vector<Bounds> by_time(times.size());
    parallel_for(times.size(), [&](size_t index) {
        const ModelPose pose = pose_at(model, instance.animations, times[index]);
        for (const NodePrimitive& drawn : instance.dynamic_primitives) {
            const PosedVertices posed =
                posed_vertices(*drawn.primitive, mesh_pose(model, drawn, pose, anchor_from_model));
            for (const vec3& position : posed.positions) by_time[index].add(position);
        }
    });
    Bounds bounds;
    for (const Bounds& each : by_time) bounds.add(each);
    return bounds;
}

/// Of `box` in every orientation that the spin and the path can give the model, relative to the model's position.
Bounds rotated_bounds(const ModelPlacement& placement, const Bounds& box, const dvec3& anchor) {
    const auto rotation_at = [&](double time) {
        return glm::translate(dmat4(dmat3(world_from_model(placement, time))), anchor);
    };
    Bounds bounds;
    add_corners(bounds, box, rotation_at(0));
    const auto rotates = [](const PathKey& key) { return key.rotation.has_value(); };
    const int spin_axes = (placement.spin.x != 0) + (placement.spin.y != 0) + (placement.spin.z != 0);
    if (spin_axes > 1 || std::ranges::any_of(placement.path, rotates)) {
        // Any orientation may occur, so take the bounding sphere.
        const float radius = glm::length(glm::max(glm::abs(bounds.min), glm::abs(bounds.max)));
        return {vec3(-radius), vec3(radius)};
    }
    for (int degree = 1; spin_axes == 1 && degree < 360; ++degree) {
        add_corners(bounds, box, rotation_at(degree / glm::length(placement.spin)));
    }
    return bounds;
}

}  // namespace

Bounds motion_bounds_of(const ModelInstance& instance, const dvec3& origin) {
    if (instance.dynamic_primitives.empty()) return {};
    const ModelPlacement& placement = instance.placement;
    // Boxes hold floats, so they are measured from a vertex of the model: its origin may be far away.
    const NodePrimitive& first = instance.dynamic_primitives.front();
    const dvec3 anchor = model_from_mesh(*instance.model, first, pose_at(*instance.model, instance.animations, 0)) *
                         dvec4(first.primitive->positions.front(), 1);
    const Bounds box = animated_bounds(instance, anchor);
    Bounds bounds;
    if (period_of(placement) == 0) {
        add_corners(bounds, box,
                    glm::translate(glm::translate(dmat4(1), -origin) * world_from_model(placement, 0), anchor));
        return bounds;
    }
    // The animation, the spin and the path each have their own period, so any pose may occur anywhere on the path.
    constexpr int max_path_steps = 600;  // 20 seconds at the full rate. The keys themselves are always added.
    const Bounds rotated = rotated_bounds(placement, box, anchor);
    std::vector<double> times = loop_sample_times(period_of(placement.path), max_path_steps);
    for (const PathKey& key : placement.path) times.push_back(key.time);
    for (const dvec3& position : positions_at(placement, times))
        add_corners(bounds, rotated, glm::translate(dmat4(1), position - origin));
    return bounds;
}

}  // namespace gnomon
