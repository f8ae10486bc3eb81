#include <algorithm>

#include "io/gltf/gltf_file.h"
#include "scene/model_limits.h"

namespace gnomon {
namespace {

struct Target {
    Animated property;
    int components;
};

const std::map<std::string, Target>& targets() {
    static const std::map<std::string, Target> by_path{{"translation", {Animated::translation, 3}},
                                                       {"rotation", {Animated::rotation, 4}},
                                                       {"scale", {Animated::scale, 3}},
                                                       {"weights", {Animated::weights, 1}}};
    return by_path;
}

void check_total_size(const GltfFile& file) {
    double values = 0;
    for (const tinygltf::Animation& animation : file.content.animations) {
        for (const tinygltf::AnimationChannel& channel : animation.channels) {
            const tinygltf::AnimationSampler& sampler =
                file.at(animation.samplers, channel.sampler, "animation sampler");
            values += static_cast<double>(file.at(file.content.accessors, sampler.input, "accessor").count);
            values += 4 * static_cast<double>(file.at(file.content.accessors, sampler.output, "accessor").count);
        }
    }
    if (values > limits::animation_values) {
        fail("{}: its animations hold {:.0f} numbers, over the limit of {}", file.name, values,
             limits::animation_values);
    }
}

Channel read_channel(const GltfFile& file, const tinygltf::AnimationSampler& sampler, const Target& target) {
    Channel channel{.property = target.property};
    if (sampler.interpolation == "STEP") channel.interpolation = Interpolation::step;
    if (sampler.interpolation == "CUBICSPLINE") channel.interpolation = Interpolation::cubic;
    const Accessor times(file, sampler.input, 1, 1);
    const Accessor values(file, sampler.output, target.components, target.components);
    const size_t rows = times.size() * (channel.interpolation == Interpolation::cubic ? 3 : 1);
    const size_t per_row = target.property == Animated::weights && rows > 0 ? values.size() / rows : 1;
    if (values.size() == 0 || values.size() != rows * per_row) {
        fail("{}: accessor {} has {} values for {} animation keys", file.name, sampler.output, values.size(),
             times.size());
    }
    channel.times = times.numbers();
    channel.values = values.numbers();
    if (!std::ranges::is_sorted(channel.times))
        fail("{}: the times in accessor {} run backwards", file.name, sampler.input);
    return channel;
}

}  // namespace

std::vector<Skin> read_skins(const GltfFile& file, const std::vector<int>& places) {
    std::vector<Skin> skins;
    for (const tinygltf::Skin& source : file.content.skins) {
        if (source.joints.empty()) fail("{}: skin {} has no joints", file.name, skins.size());
        Skin& skin = skins.emplace_back();
        for (const int joint : source.joints) skin.joints.push_back(file.at(places, joint, "node"));
        skin.joint_from_mesh.resize(skin.joints.size(), dmat4(1));
        if (source.inverseBindMatrices < 0) continue;
        const Accessor matrices(file, source.inverseBindMatrices, 16, 16);
        if (matrices.size() < skin.joints.size()) {
            fail("{}: skin {} has {} matrices for {} joints", file.name, skins.size() - 1, matrices.size(),
                 skin.joints.size());
        }
        for (size_t joint = 0; joint < skin.joints.size(); ++joint) {
            for (int index = 0; index < 16; ++index) {
                const double value = matrices.component(joint, index);
                if (!std::isfinite(value)) fail("{}: skin {} holds NaN or infinity", file.name, skins.size() - 1);
                skin.joint_from_mesh[joint][index / 4][index % 4] = value;
            }
        }
    }
    return skins;
}

std::vector<Animation> read_animations(const GltfFile& file, const std::vector<int>& places) {
    check_total_size(file);
    std::vector<Animation> animations;
    for (const tinygltf::Animation& source : file.content.animations) {
        Animation animation{.name = source.name.empty() ? std::to_string(animations.size()) : source.name};
        for (const tinygltf::AnimationChannel& each : source.channels) {
            const auto target = targets().find(each.target_path);
            if (target == targets().end()) continue;  // An extension's.
            Channel channel = read_channel(file, source.samplers[each.sampler], target->second);
            channel.node = file.at(places, each.target_node, "node");
            animation.duration = std::max<double>(animation.duration, channel.times.back());
            animation.channels.push_back(std::move(channel));
        }
        animations.push_back(std::move(animation));
    }
    return animations;
}

}  // namespace gnomon
