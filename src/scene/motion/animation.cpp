#include "scene/motion/animation.h"

#include <algorithm>
#include <set>
#include <span>

#include "scene/motion/motion.h"

namespace gnomon {
namespace {

glm::dquat quaternion_of(std::span<const double> xyzw) {
    return {xyzw[3], dvec3(xyzw[0], xyzw[1], xyzw[2])};
}

/// A channel's value at a time, interpolated as in appendix C of the glTF 2.0 specification.
std::vector<double> sample(const Channel& channel, double time) {
    const size_t rows = channel.interpolation == Interpolation::cubic ? 3 : 1;
    const size_t width = channel.values.size() / (rows * channel.times.size());
    const auto row = [&](size_t index) {
        const auto values = std::span(channel.values).subspan(index * width, width);
        return std::vector<double>(values.begin(), values.end());
    };
    const size_t next = std::ranges::upper_bound(channel.times, static_cast<float>(time)) - channel.times.begin();
    const size_t key = std::max<size_t>(next, 1) - 1;
    std::vector<double> value = row(key * rows + rows / 2);
    if (next == 0 || next == channel.times.size() || channel.interpolation == Interpolation::step) return value;

    const std::vector<double> goal = row(next * rows + rows / 2);
    const double span = channel.times[next] - channel.times[key];
    const double t = (time - channel.times[key]) / span;
    if (channel.interpolation == Interpolation::cubic) {
        const std::vector<double> leaving = row(key * 3 + 2);
        const std::vector<double> arriving = row(next * 3);
        for (size_t i = 0; i < width; ++i) {
            value[i] += (goal[i] - value[i]) * t * t * (3 - 2 * t) +
                        (leaving[i] * (1 - t) - arriving[i] * t) * span * t * (1 - t);
        }
    } else if (channel.property == Animated::rotation) {
        const glm::dquat turn =
            glm::slerp(glm::normalize(quaternion_of(value)), glm::normalize(quaternion_of(goal)), t);
        value = {turn.x, turn.y, turn.z, turn.w};
    } else {
        for (size_t i = 0; i < width; ++i) value[i] = std::lerp(value[i], goal[i], t);
    }
    return value;
}

/// Exporters often give keys to every node, even those that stand still. Such nodes should stay static, and be baked.
bool is_constant(const Channel& channel) {
    const bool cubic = channel.interpolation == Interpolation::cubic;
    const size_t rows = channel.times.size() * (cubic ? 3 : 1);
    const size_t width = channel.values.size() / rows;
    const auto row = [&](size_t index) { return std::span(channel.values).subspan(index * width, width); };
    const auto is_first_times = [&](size_t index, float factor) {
        return std::ranges::equal(row(index), row(cubic ? 1 : 0), [=](float a, float b) { return a == factor * b; });
    };
    const bool sign_is_free = channel.property == Animated::rotation && !cubic;  // q and -q are one rotation.
    for (size_t index = 0; index < rows; ++index) {
        const bool is_tangent = cubic && index % 3 != 1;
        if (!is_first_times(index, is_tangent ? 0 : 1) && !(sign_is_free && is_first_times(index, -1))) return false;
    }
    return true;
}

/// The joint with the greatest weight on the first vertex.
size_t carrying_joint(const Primitive& primitive) {
    if (primitive.influences.front().empty()) return 0;
    const Influence& influence = primitive.influences.front().front();
    int greatest = 0;
    for (int slot = 1; slot < 4; ++slot) {
        if (influence.weights[slot] > influence.weights[greatest]) greatest = slot;
    }
    return influence.joints[greatest];
}

/// What channels drive in one node.
struct NodeState {
    Transform transform;
    bool visible = true;

    explicit NodeState(const Node& node) : transform(node.transform), visible(node.visible) {}

    void set(Animated property, const std::vector<double>& value) {
        if (property == Animated::translation) transform.translation = {value[0], value[1], value[2]};
        if (property == Animated::rotation) transform.rotation = quaternion_of(value);
        if (property == Animated::scale) transform.scale = {value[0], value[1], value[2]};
        if (property == Animated::visibility) visible = value[0] != 0;
    }

    NodePose pose(const Node& node, const NodePose& parent) const {
        return {parent.model_from_node * node.matrix.value_or(transform.matrix()), parent.visible && visible};
    }
};

}  // namespace

std::optional<AnimationSet> choose_animations(const Model& model, std::string_view name) {
    if (!name.empty()) {
        const auto found = std::ranges::find(model.animations, name, &Animation::name);
        if (found != model.animations.end()) return AnimationSet{static_cast<size_t>(found - model.animations.begin())};
        return name == "none" ? std::optional(AnimationSet{}) : std::nullopt;
    }
    AnimationSet animations;
    std::set<std::pair<int, Animated>> taken;
    // Translation, rotation and scale count as one.
    const auto target = [](const Channel& c) { return std::pair(c.node, std::max(c.property, Animated::scale)); };
    for (size_t index = 0; index < model.animations.size(); ++index) {
        const std::vector<Channel>& channels = model.animations[index].channels;
        if (std::ranges::any_of(channels, [&](const Channel& c) { return taken.contains(target(c)); })) continue;
        for (const Channel& channel : channels) taken.insert(target(channel));
        animations.push_back(index);
    }
    return animations;
}

double duration_of(const Model& model, const AnimationSet& animations) {
    double duration = 0;
    for (const size_t index : animations) duration = std::max(duration, model.animations[index].duration);
    return duration;
}

std::optional<std::vector<double>> held_value(const Channel& channel) {
    return is_constant(channel) ? std::optional(sample(channel, 0)) : std::nullopt;
}

std::vector<NodeMotion> node_motions(const Model& model, const AnimationSet& animations) {
    std::vector<NodeMotion> motions(model.nodes.size());
    for (const size_t index : animations) {
        for (const Channel& channel : model.animations[index].channels) {
            NodeMotion& motion = motions[channel.node];
            (channel.property == Animated::weights ? motion.shape_moves : motion.moves) |= !is_constant(channel);
        }
    }
    for (size_t index = 0; index < motions.size(); ++index) {
        if (model.nodes[index].parent >= 0) motions[index].moves |= motions[model.nodes[index].parent].moves;
    }
    for (size_t index = 0; index < motions.size(); ++index) {
        const int skin = model.nodes[index].skin;
        const auto moves = [&](int joint) { return motions[joint].moves; };
        motions[index].shape_moves |=
            motions[index].moves || (skin >= 0 && std::ranges::any_of(model.skins[skin].joints, moves));
    }
    return motions;
}

ModelPose pose_at(const Model& model, const AnimationSet& animations, double time) {
    ModelPose pose;
    std::vector<NodeState> states;
    for (const Node& node : model.nodes) {
        states.emplace_back(node);
        pose.morph_weights.push_back(node.weights);
    }
    for (const size_t index : animations) {
        const Animation& animation = model.animations[index];
        for (const Channel& channel : animation.channels) {
            const std::vector<double> value = sample(channel, time_in_loop(time, animation.duration));
            states[channel.node].set(channel.property, value);
            if (channel.property == Animated::weights) pose.morph_weights[channel.node] = value;
        }
    }
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        const Node& node = model.nodes[index];
        pose.nodes.push_back(states[index].pose(node, node.parent < 0 ? NodePose() : pose.nodes[node.parent]));
    }
    return pose;
}

NodePoser::NodePoser(const Model& model, const AnimationSet& animations) : model_(model) {
    for (const size_t index : animations) {
        const Animation& animation = model.animations[index];
        for (const Channel& channel : animation.channels)
            drivers_.emplace(channel.node, Driver{&channel, animation.duration});
    }
}

std::map<int, NodePose> NodePoser::poses_of(std::span<const int> nodes, double time) const {
    std::map<int, NodePose> posed;
    for (int node : nodes) {
        while (node >= 0 && posed.try_emplace(node).second) node = model_.nodes[node].parent;
    }
    for (auto& [index, pose] : posed) {  // Parents come first.
        const Node& node = model_.nodes[index];
        NodeState state(node);
        for (auto [entry, end] = drivers_.equal_range(index); entry != end; ++entry) {
            const auto [channel, duration] = entry->second;
            state.set(channel->property, sample(*channel, time_in_loop(time, duration)));
        }
        pose = state.pose(node, node.parent < 0 ? NodePose() : posed.at(node.parent));
    }
    return posed;
}

std::vector<Driver> NodePoser::drivers_above(int node) const {
    std::vector<Driver> found;
    for (; node >= 0; node = model_.nodes[node].parent) {
        for (auto [entry, end] = drivers_.equal_range(node); entry != end; ++entry) {
            const auto [channel, duration] = entry->second;
            if (channel->property != Animated::weights && channel->times.size() > 1 && duration > 0)
                found.push_back(entry->second);
        }
    }
    return found;
}

std::vector<NodePrimitive> node_primitives(const Model& model) {
    std::vector<NodePrimitive> primitives;
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        const Node& node = model.nodes[index];
        if (node.shape < 0) continue;
        for (const Primitive& primitive : model.shapes[node.shape]) {
            for (size_t instance = 0; instance < std::max<size_t>(node.instances.size(), 1); ++instance) {
                primitives.push_back({&primitive, index, instance});
            }
        }
    }
    return primitives;
}

bool is_skinned(const Model& model, const NodePrimitive& drawn) {
    return model.nodes[drawn.node].skin >= 0 && !drawn.primitive->influences.empty();
}

dmat4 model_from_mesh(const Model& model, const NodePrimitive& drawn, const ModelPose& pose) {
    const Node& node = model.nodes[drawn.node];
    if (is_skinned(model, drawn)) {
        const Skin& skin = model.skins[node.skin];
        const auto matrix_of = [&](size_t joint) {
            return pose.nodes[skin.joints[joint]].model_from_node * skin.joint_from_mesh[joint];
        };
        // The first joint may be mirrored without carrying this mesh, and must not turn it inside out.
        const size_t own = std::min(carrying_joint(*drawn.primitive), skin.joints.size() - 1);
        return matrix_of(mirrors(matrix_of(0)) == mirrors(matrix_of(own)) ? 0 : own);
    }
    const dmat4& model_from_node = pose.nodes[drawn.node].model_from_node;
    return node.instances.empty() ? model_from_node : model_from_node * node.instances[drawn.instance];
}

MeshPose mesh_pose(const Model& model, const NodePrimitive& drawn, const ModelPose& pose,
                   const dmat4& scene_from_model) {
    MeshPose result{scene_from_model * model_from_mesh(model, drawn, pose)};
    if (!drawn.primitive->targets.empty()) result.morph_weights = pose.morph_weights[drawn.node];
    if (is_skinned(model, drawn)) {
        const Skin& skin = model.skins[model.nodes[drawn.node].skin];
        for (size_t joint = 0; joint < skin.joints.size(); ++joint) {
            result.joint_matrices.push_back(scene_from_model * pose.nodes[skin.joints[joint]].model_from_node *
                                            skin.joint_from_mesh[joint]);
        }
    }
    if (!pose.nodes[drawn.node].visible) {  // Triangles without area draw nothing, and stop no ray.
        result.scene_from_mesh =
            glm::scale(glm::translate(result.scene_from_mesh, drawn.primitive->positions.front()), dvec3(0));
        std::ranges::fill(result.joint_matrices, result.scene_from_mesh);
    }
    return result;
}

}  // namespace gnomon
