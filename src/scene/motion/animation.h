// Plays a model's animations: from keyframes to the transforms of its nodes.
#pragma once

#include <map>
#include <span>

#include "scene/model/model.h"
#include "scene/motion/mesh_pose.h"

namespace gnomon {

/// Indices of the animations that play together.
using AnimationSet = std::vector<size_t>;

/// The animation with this name, or nothing if there is no such one. "none" gives the empty set: the rest pose.
/// An empty name gives the first animation, and each later one that drives only other nodes.
std::optional<AnimationSet> choose_animations(const Model& model, std::string_view name);

/// Seconds: that of the longest.
double duration_of(const Model& model, const AnimationSet& animations);

/// The value of a channel whose keys are all the same, or else none.
std::optional<std::vector<double>> held_value(const Channel& channel);

struct NodeMotion {
    bool moves = false;        // Its transform or its visibility changes, or an ancestor's does.
    bool shape_moves = false;  // What it draws moves: with the node, or by joints or morph weights.
};

/// One for each node. A channel whose keys all hold the same value moves nothing.
std::vector<NodeMotion> node_motions(const Model& model, const AnimationSet& animations);

struct NodePose {
    dmat4 model_from_node{1};
    bool visible = true;
};

/// A model at one moment. Each list has one entry per node.
struct ModelPose {
    std::vector<NodePose> nodes;
    std::vector<std::vector<double>> morph_weights;
};

/// Each animation loops over its own duration.
ModelPose pose_at(const Model& model, const AnimationSet& animations, double time);

struct Driver {
    const Channel* channel;
    double duration;  // Of its animation, which loops on its own.
};

/// Poses a few nodes at a time, at a cost that does not grow with the rest of the model.
class NodePoser {
public:
    NodePoser(const Model& model, const AnimationSet& animations);

    /// By node: for `nodes` and their ancestors, as `pose_at` gives them.
    std::map<int, NodePose> poses_of(std::span<const int> nodes, double time) const;

    /// The channels that can change the pose of the node or an ancestor over time.
    std::vector<Driver> drivers_above(int node) const;

private:
    const Model& model_;
    std::multimap<int, Driver> drivers_;  // By node.
};

/// One copy of a primitive that a node draws.
struct NodePrimitive {
    const Primitive* primitive = nullptr;
    size_t node = 0;
    size_t instance = 0;  // Index into the node's `instances`, if it has any.
};

/// Everything that the model draws, in the order of its nodes.
std::vector<NodePrimitive> node_primitives(const Model& model);

bool is_skinned(const Model& model, const NodePrimitive& drawn);

/// For a skinned primitive this is one joint's matrix, which tells only roughly where it is.
dmat4 model_from_mesh(const Model& model, const NodePrimitive& drawn, const ModelPose& pose);

MeshPose mesh_pose(const Model& model, const NodePrimitive& drawn, const ModelPose& pose,
                   const dmat4& scene_from_model);

}  // namespace gnomon
