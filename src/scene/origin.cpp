#include "scene/origin.h"

#include <algorithm>
#include <map>

#include "scene/motion.h"

namespace gnomon {
namespace {

/// The sum of the triangles' corners, with their count in w.
dvec4 corner_sum(const Primitive& primitive) {
    dvec4 sum(0);
    for (const uvec3& corners : primitive.mesh.triangles) {
        for (int corner = 0; corner < 3; ++corner) sum += dvec4(primitive.positions[corners[corner]], 1);
    }
    return sum;
}

}  // namespace

dvec3 choose_origin(std::span<const ModelInstance> instances) {
    const bool any_static =
        std::ranges::any_of(instances, [](const ModelInstance& each) { return !each.static_primitives.empty(); });
    std::map<const Primitive*, dvec4> corner_sums;
    dvec4 total(0);
    for (const ModelInstance& instance : instances) {
        const ModelPose pose = pose_at(*instance.model, instance.animations, 0);
        const dmat4 world = world_from_model(instance.placement, 0);
        for (const NodePrimitive& drawn : any_static ? instance.static_primitives : instance.dynamic_primitives) {
            const auto [entry, is_new] = corner_sums.try_emplace(drawn.primitive);
            if (is_new) entry->second = corner_sum(*drawn.primitive);
            total += world * model_from_mesh(*instance.model, drawn, pose) * entry->second;
        }
    }
    return total.w > 0 ? dvec3(total) / total.w : dvec3(0);
}

}  // namespace gnomon
