#include "scene/model/model_instance.h"

#include <algorithm>

#include "core/error.h"
#include "scene/motion/motion.h"

namespace gnomon {
namespace {

std::string animation_names(const Model& model) {
    std::string names = "\"none\"";
    for (const Animation& animation : model.animations) names += fmt::format(", \"{}\"", animation.name);
    return names;
}

}  // namespace

ModelInstance make_model_instance(const ModelPlacement& placement, std::shared_ptr<const Model> model) {
    const std::optional<AnimationSet> animations = choose_animations(*model, placement.animation);
    if (!animations) {
        fail("{}: has no animation \"{}\"; choose from {}", to_utf8(placement.file), placement.animation,
             animation_names(*model));
    }
    ModelInstance instance{placement, std::move(model), *animations};
    const std::vector<NodeMotion> motions = node_motions(*instance.model, instance.animations);
    for (const NodePrimitive& drawn : node_primitives(*instance.model)) {
        const bool dynamic = placement.dynamic || motions[drawn.node].shape_moves;
        (dynamic ? instance.dynamic_primitives : instance.static_primitives).push_back(drawn);
    }
    return instance;
}

std::string instance_name(const ModelInstance& instance, const NodePrimitive& drawn) {
    const ModelPlacement& placement = instance.placement;
    const std::string& node = instance.model->nodes[drawn.node].name;
    const std::string& own = node.empty() ? drawn.primitive->mesh.name : node;
    const std::string model = placement.name.empty() ? to_utf8(placement.file.stem()) : placement.name;
    return own.empty() || own == model ? model : model + "/" + own;
}

double period_of(const ModelInstance& instance) {
    if (instance.dynamic_primitives.empty()) return 0;
    return std::max(period_of(instance.placement), duration_of(*instance.model, instance.animations));
}

std::vector<MeshPose> mesh_poses(const ModelInstance& instance, std::span<const NodePrimitive> primitives, double time,
                                 const dvec3& origin) {
    const ModelPose pose = pose_at(*instance.model, instance.animations, time);
    dmat4 scene_from_model = world_from_model(instance.placement, time);
    scene_from_model[3] -= dvec4(origin, 0);
    std::vector<MeshPose> poses;
    for (const NodePrimitive& drawn : primitives) {
        poses.push_back(mesh_pose(*instance.model, drawn, pose, scene_from_model));
    }
    return poses;
}

std::vector<MeshPose> dynamic_mesh_poses(std::span<const std::shared_ptr<const ModelInstance>> instances, double time,
                                         const dvec3& origin) {
    std::vector<MeshPose> poses;
    for (const auto& instance : instances) {
        std::ranges::move(mesh_poses(*instance, instance->dynamic_primitives, time, origin), std::back_inserter(poses));
    }
    return poses;
}

}  // namespace gnomon
