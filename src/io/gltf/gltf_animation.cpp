#include <algorithm>
#include <charconv>

#include "io/gltf/extensions.h"
#include "io/gltf/gltf_accessor.h"
#include "io/gltf/gltf_parts.h"
#include "scene/model/model_limits.h"

namespace gnomon::gltf {
namespace {

struct AnimationTarget {
    Animated property;
    int components;
};

/// None for a property that is not animated here.
std::optional<AnimationTarget> find_target(std::string_view path) {
    if (path == "translation") return AnimationTarget{Animated::translation, 3};
    if (path == "rotation") return AnimationTarget{Animated::rotation, 4};
    if (path == "scale") return AnimationTarget{Animated::scale, 3};
    if (path == "weights") return AnimationTarget{Animated::weights, 1};
    if (path == visibility_path) return AnimationTarget{Animated::visibility, 1};
    return std::nullopt;
}

struct NodeProperty {
    int node = -1;  // In the file.
    std::string_view path;
};

/// What a channel drives, by its path or by KHR_animation_pointer.
NodeProperty property_of(JsonValue channel) {
    constexpr std::string_view prefix = "/nodes/";
    const std::string_view pointer = channel["target"].extension("KHR_animation_pointer")["pointer"].text();
    if (pointer.empty()) return {channel["target"]["node"].index(), channel["target"]["path"].text()};
    NodeProperty property;
    if (!pointer.starts_with(prefix)) return property;
    const char* end = pointer.data() + pointer.size();
    const char* rest = std::from_chars(pointer.data() + prefix.size(), end, property.node).ptr;
    if (rest != end) property.path = {rest + 1, end};
    return property;
}

JsonValue sampler_of(const File& file, JsonValue animation, JsonValue channel) {
    return file.at(animation["samplers"], channel["sampler"].index(), "animation sampler");
}

void check_animation_size(const File& file) {
    constexpr double max_components = 4;  // A rotation's.
    double values = 0;
    for (const JsonValue animation : file["animations"].elements()) {
        for (const JsonValue channel : animation["channels"].elements()) {
            const JsonValue sampler = sampler_of(file, animation, channel);
            values += static_cast<double>(accessor_size(file, sampler["input"].index()));
            values += max_components * static_cast<double>(accessor_size(file, sampler["output"].index()));
        }
    }
    if (values > limits::animation_values) {
        fail("{}: its animations hold {:.0f} numbers, over the limit of {}", file.name(), values,
             limits::animation_values);
    }
}

Channel read_channel(const File& file, JsonValue sampler, const AnimationTarget& target) {
    Channel channel{.property = target.property};
    if (sampler["interpolation"].text() == "STEP") channel.interpolation = Interpolation::step;
    if (sampler["interpolation"].text() == "CUBICSPLINE") channel.interpolation = Interpolation::cubic;
    const int input = sampler["input"].index();
    const int output = sampler["output"].index();
    const Accessor times(file, input, 1, 1);
    const Accessor values(file, output, target.components, target.components);
    // A cubic key has two tangents beside its value, and a key of weights has one for each morph target.
    const size_t rows = times.size() * (channel.interpolation == Interpolation::cubic ? 3 : 1);
    const size_t per_row = target.property == Animated::weights && rows > 0 ? values.size() / rows : 1;
    if (values.size() == 0 || values.size() != rows * per_row) {
        fail("{}: accessor {} has {} values for {} animation keys", file.name(), output, values.size(), times.size());
    }
    channel.times = times.numbers();
    channel.values = values.numbers();
    if (target.property == Animated::visibility) {  // A switch can only step.
        channel.interpolation = Interpolation::step;
        channel.values.resize(channel.times.size());
    }
    if (!std::ranges::is_sorted(channel.times)) fail("{}: the times in accessor {} run backwards", file.name(), input);
    return channel;
}

int model_node(const File& file, const std::vector<int>& model_nodes, JsonValue node) {
    file.check_index(node.index(), model_nodes.size(), "node");
    return model_nodes[node.index()];
}

}  // namespace

std::vector<Skin> read_skins(const File& file, const std::vector<int>& model_nodes) {
    std::vector<Skin> skins;
    for (const JsonValue source : file["skins"].elements()) {
        const size_t number = skins.size();
        Skin& skin = skins.emplace_back();
        for (const JsonValue joint : source["joints"].elements()) {
            skin.joints.push_back(model_node(file, model_nodes, joint));
        }
        if (skin.joints.empty()) fail("{}: skin {} has no joints", file.name(), number);
        skin.joint_from_mesh.resize(skin.joints.size(), dmat4(1));
        if (source["inverseBindMatrices"].index() < 0) continue;
        const Accessor matrices(file, source["inverseBindMatrices"].index(), 16, 16);
        if (matrices.size() < skin.joints.size()) {
            fail("{}: skin {} has {} matrices for {} joints", file.name(), number, matrices.size(), skin.joints.size());
        }
        for (size_t joint = 0; joint < skin.joints.size(); ++joint) {
            for (int index = 0; index < 16; ++index) {
                const double value = matrices.component(joint, index);
                if (!std::isfinite(value)) fail("{}: skin {} holds NaN or infinity", file.name(), number);
                skin.joint_from_mesh[joint][index / 4][index % 4] = value;
            }
        }
    }
    return skins;
}

std::vector<Animation> read_animations(const File& file, const std::vector<int>& model_nodes,
                                       ImportWarnings& warnings) {
    check_animation_size(file);
    std::vector<Animation> animations;
    for (const JsonValue source : file["animations"].elements()) {
        const std::string name(source["name"].text());
        Animation animation{.name = name.empty() ? std::to_string(animations.size()) : name};
        for (const JsonValue each : source["channels"].elements()) {
            const auto [node, path] = property_of(each);
            const std::optional<AnimationTarget> target = find_target(path);
            if (!target || node < 0) {
                if (each["target"].extension("KHR_animation_pointer").exists())
                    warnings.add(std::string(unused_extension_warning),
                                 "KHR_animation_pointer, but for a node's transform, weights and visibility");
                continue;
            }
            file.check_index(node, model_nodes.size(), "node");
            Channel channel = read_channel(file, sampler_of(file, source, each), *target);
            channel.node = model_nodes[node];
            animation.duration = std::max<double>(animation.duration, channel.times.back());
            animation.channels.push_back(std::move(channel));
        }
        animations.push_back(std::move(animation));
    }
    return animations;
}

}  // namespace gnomon::gltf
