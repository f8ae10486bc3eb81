#pragma once

#include <span>

#include "scene/light/sky.h"
#include "scene/motion/animation.h"

namespace gnomon {

/// One [[model]] table of a scene: a model file's content, where it stands and which animations it plays.
struct ModelInstance {
    ModelPlacement placement;
    std::shared_ptr<const Model> model;  // Shared by all the tables that name the same file.
    AnimationSet animations;
    std::vector<NodePrimitive> static_primitives;
    std::vector<NodePrimitive> dynamic_primitives;  // All of a dynamic model's; otherwise those that are animated.
    std::shared_ptr<const SkyDome> sky_dome;        // Set if some of its primitives are a sky. Neither list has those.
    std::vector<size_t> sky_nodes;                  // The nodes that draw nothing else.
};

/// Fails if the model has no animation of the name that the placement asks for.
ModelInstance make_model_instance(const ModelPlacement& placement, std::shared_ptr<const Model> model);

/// For messages and exports: "model/node".
std::string instance_name(const ModelInstance& instance, const NodePrimitive& drawn);

/// Seconds: the longest loop of its animations, path and spin. 0 if none of its primitives is dynamic.
double period_of(const ModelInstance& instance);

/// The poses of some of its primitives, in world space less `origin`.
std::vector<MeshPose> mesh_poses(const ModelInstance& instance, std::span<const NodePrimitive> primitives, double time,
                                 const dvec3& origin);

/// The same for the dynamic primitives of each instance in turn.
std::vector<MeshPose> dynamic_mesh_poses(std::span<const std::shared_ptr<const ModelInstance>> instances, double time,
                                         const dvec3& origin);

}  // namespace gnomon
