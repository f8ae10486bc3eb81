#include "scene/animation.h"

#include <algorithm>
#include <set>

#include "scene/model_limits.h"
#include "scene/motion.h"

namespace gnomon {
namespace {

glm::dquat quaternion_of(std::span<const double> xyzw) {
    return {xyzw[3], dvec3(xyzw[0], xyzw[1], xyzw[2])};
}

/// glTF 2.0, appendix C.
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

/// The inverse transpose up to a positive factor. Unlike it, this exists for a transform that flattens.
dmat3 normal_transform(const dmat3& m) {
    const dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
    return glm::determinant(m) < 0 ? -cofactors : cofactors;
}

/// Exporters key every node, also those that stand still. They belong in the bake.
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

vec3 unit_or(const dvec3& vector, const vec3& otherwise) {
    const double length = glm::length(vector);
    return length > 0 && std::isfinite(length) ? vec3(vector / length) : otherwise;
}

/// Loading refuses what lies past the limit, but cannot see every moment of an animation.
vec3 kept_finite(const dvec3& position) {
    return glm::mix(dvec3(4 * limits::extent), position, glm::lessThan(glm::abs(position), dvec3(4 * limits::extent)));
}

std::vector<dmat4> joint_transforms(const Skin& skin, const Pose& pose, const dmat4& target_from_model) {
    std::vector<dmat4> transforms;
    for (size_t joint = 0; joint < skin.joints.size(); ++joint) {
        transforms.push_back(target_from_model * pose.model_from_node[skin.joints[joint]] *
                             skin.joint_from_mesh[joint]);
    }
    return transforms;
}

dmat4 blend_joints(const Primitive& primitive, size_t vertex, std::span<const dmat4> joints) {
    dmat4 sum(0);
    double total = 0;
    for (const std::vector<Influence>& set : primitive.influences) {
        for (int slot = 0; slot < 4; ++slot) {
            const double weight = set[vertex].weights[slot];
            if (weight <= 0) continue;
            sum += joints[set[vertex].joints[slot]] * weight;
            total += weight;
        }
    }
    return total > 0 ? sum / total : joints.front();
}

void set_flat_normals(Mesh& mesh) {
    for (const uvec3& corners : mesh.triangles) {
        const dvec3 first = mesh.positions[corners[0]];
        const dvec3 across =
            glm::cross(dvec3(mesh.positions[corners[1]]) - first, dvec3(mesh.positions[corners[2]]) - first);
        const vec3 normal = unit_or(across, mesh.normals[corners[0]]);
        for (int corner = 0; corner < 3; ++corner) mesh.normals[corners[corner]] = normal;
    }
}

bool is_skinned(const Model& model, const Part& part) {
    return model.nodes[part.node].skin >= 0 && !part.primitive->influences.empty();
}

}  // namespace

std::optional<Playlist> choose_animations(const Model& model, std::string_view name) {
    if (!name.empty()) {
        const auto found = std::ranges::find(model.animations, name, &Animation::name);
        if (found != model.animations.end()) return Playlist{static_cast<size_t>(found - model.animations.begin())};
        return name == "none" ? std::optional(Playlist{}) : std::nullopt;
    }
    Playlist playlist;
    std::set<std::pair<int, bool>> taken;
    const auto target = [](const Channel& c) { return std::pair(c.node, c.property == Animated::weights); };
    for (size_t index = 0; index < model.animations.size(); ++index) {
        const std::vector<Channel>& channels = model.animations[index].channels;
        if (std::ranges::any_of(channels, [&](const Channel& c) { return taken.contains(target(c)); })) continue;
        for (const Channel& channel : channels) taken.insert(target(channel));
        playlist.push_back(index);
    }
    return playlist;
}

double duration_of(const Model& model, const Playlist& playlist) {
    double duration = 0;
    for (const size_t index : playlist) duration = std::max(duration, model.animations[index].duration);
    return duration;
}

std::vector<NodeMotion> node_motions(const Model& model, const Playlist& playlist) {
    std::vector<NodeMotion> motions(model.nodes.size());
    for (const size_t index : playlist) {
        for (const Channel& channel : model.animations[index].channels) {
            NodeMotion& motion = motions[channel.node];
            (channel.property == Animated::weights ? motion.shape_changes : motion.moves) |= !is_constant(channel);
        }
    }
    for (size_t index = 0; index < motions.size(); ++index) {
        if (model.nodes[index].parent >= 0) motions[index].moves |= motions[model.nodes[index].parent].moves;
    }
    for (size_t index = 0; index < motions.size(); ++index) {
        const int skin = model.nodes[index].skin;
        const auto moves = [&](int joint) { return motions[joint].moves; };
        motions[index].shape_changes |=
            motions[index].moves || (skin >= 0 && std::ranges::any_of(model.skins[skin].joints, moves));
    }
    return motions;
}

Pose pose_at(const Model& model, const Playlist& playlist, double time) {
    Pose pose;
    std::vector<Transform> transforms;
    for (const Node& node : model.nodes) {
        transforms.push_back(node.transform);
        pose.weights.push_back(node.weights);
    }
    for (const size_t index : playlist) {
        const Animation& animation = model.animations[index];
        for (const Channel& channel : animation.channels) {
            const std::vector<double> value = sample(channel, looped(time, animation.duration));
            Transform& transform = transforms[channel.node];
            if (channel.property == Animated::translation) transform.translation = {value[0], value[1], value[2]};
            if (channel.property == Animated::rotation) transform.rotation = quaternion_of(value);
            if (channel.property == Animated::scale) transform.scale = {value[0], value[1], value[2]};
            if (channel.property == Animated::weights) pose.weights[channel.node] = value;
        }
    }
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        const Node& node = model.nodes[index];
        const dmat4 local = node.matrix ? *node.matrix : transforms[index].matrix();
        pose.model_from_node.push_back(node.parent < 0 ? local : pose.model_from_node[node.parent] * local);
    }
    return pose;
}

std::vector<Part> parts_of(const Model& model) {
    std::vector<Part> parts;
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        const Node& node = model.nodes[index];
        if (node.shape < 0) continue;
        for (const Primitive& primitive : model.shapes[node.shape]) {
            for (size_t instance = 0; instance < std::max<size_t>(node.instances.size(), 1); ++instance) {
                parts.push_back({&primitive, index, instance});
            }
        }
    }
    return parts;
}

dmat4 model_from_part(const Model& model, const Part& part, const Pose& pose) {
    const Node& node = model.nodes[part.node];
    if (is_skinned(model, part)) {
        const Skin& skin = model.skins[node.skin];
        return pose.model_from_node[skin.joints.front()] * skin.joint_from_mesh.front();
    }
    const dmat4& model_from_node = pose.model_from_node[part.node];
    return node.instances.empty() ? model_from_node : model_from_node * node.instances[part.instance];
}

Mesh posed_mesh(const Model& model, const Part& part, const Pose& pose, const dmat4& target_from_model) {
    const Primitive& primitive = *part.primitive;
    const std::vector<double>& weights = pose.weights[part.node];
    std::vector<dmat4> joints;
    if (is_skinned(model, part)) {
        joints = joint_transforms(model.skins[model.nodes[part.node].skin], pose, target_from_model);
    }
    dmat4 transform = target_from_model * model_from_part(model, part, pose);
    dmat3 for_normals = normal_transform(dmat3(transform));

    Mesh mesh = primitive.mesh;
    if (glm::determinant(dmat3(transform)) < 0) {
        for (uvec3& corners : mesh.triangles) std::swap(corners[1], corners[2]);
    }
    mesh.positions.resize(primitive.positions.size());
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        dvec3 position = primitive.positions[vertex];
        dvec3 normal = mesh.normals[vertex];
        for (size_t index = 0; index < std::min(weights.size(), primitive.targets.size()); ++index) {
            const MorphTarget& target = primitive.targets[index];
            if (weights[index] == 0) continue;
            if (!target.positions.empty()) position += weights[index] * dvec3(target.positions[vertex]);
            if (!target.normals.empty()) normal += weights[index] * dvec3(target.normals[vertex]);
        }
        if (!joints.empty()) {
            transform = blend_joints(primitive, vertex, joints);
            for_normals = normal_transform(dmat3(transform));
        }
        mesh.positions[vertex] = kept_finite(transform * dvec4(position, 1));
        mesh.normals[vertex] = unit_or(for_normals * normal, mesh.normals[vertex]);
    }
    if (primitive.flat && (!joints.empty() || !primitive.targets.empty())) set_flat_normals(mesh);
    return mesh;
}

}  // namespace gnomon
