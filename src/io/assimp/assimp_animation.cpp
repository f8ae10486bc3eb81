#include "core/error.h"
#include "io/assimp/assimp_parts.h"
#include "scene/model/model_limits.h"

namespace gnomon::assimp {
namespace {

std::vector<float> values_of(const aiVectorKey& key, size_t /*weights*/) {
    return {key.mValue.x, key.mValue.y, key.mValue.z};
}

std::vector<float> values_of(const aiQuatKey& key, size_t /*weights*/) {
    return {key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w};
}

std::vector<float> values_of(const aiMeshMorphKey& key, size_t weights) {
    std::vector<float> values(weights);
    for (unsigned index = 0; index < key.mNumValuesAndWeights; ++index) {
        if (key.mValues[index] < weights) values[key.mValues[index]] = static_cast<float>(key.mWeights[index]);
    }
    return values;
}

struct AnimationConverter {
    const Source& source;
    Model& model;
    size_t numbers = 0;
    double ticks_per_second = 1;

    template <typename Key>
    void add_channel(int node, Animated property, const Key* keys, unsigned count) {
        // FBX stores Euler angles and Collada matrices, so a part that stands still gets keys that differ by rounding.
        constexpr float rounding = 2e-6F;
        Channel channel{.node = node, .property = property};
        float largest = 0, change = 0;
        for (const Key& key : std::span(keys, count)) {
            const auto time = static_cast<float>(key.mTime / ticks_per_second);
            const std::vector<float> values = values_of(key, model.nodes[node].weights.size());
            if ((numbers += values.size() + 1) > limits::animation_values)
                fail("{}: its animations are over the limit of {} numbers", to_utf8(source.context.file),
                     limits::animation_values);
            const bool is_finite =
                std::isfinite(time) && std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
            if (!is_finite || time < 0 || (!channel.times.empty() && time <= channel.times.back())) continue;
            channel.times.push_back(time);
            channel.values.insert(channel.values.end(), values.begin(), values.end());
            for (size_t index = 0; index < values.size(); ++index) {
                largest = std::max(largest, std::abs(values[index]));
                change = std::max(change, std::abs(values[index] - channel.values[index]));
            }
        }
        if (channel.values.empty()) return;
        Animation& animation = model.animations.back();
        animation.duration = std::max<double>(animation.duration, channel.times.back());
        if (change <= rounding * largest) {
            channel.values.resize(channel.values.size() / channel.times.size());
            channel.times.resize(1);
        }
        animation.channels.push_back(std::move(channel));
    }

    void add(const aiAnimation& given) {
        constexpr double usual_ticks = 25;  // Assimp's, where a file gives none.
        ticks_per_second = given.mTicksPerSecond > 0 ? given.mTicksPerSecond : usual_ticks;
        const std::string name = given.mName.length > 0 ? given.mName.C_Str() : std::to_string(model.animations.size());
        model.animations.push_back({.name = name});
        for (const aiNodeAnim* keys : std::span(given.mChannels, given.mNumChannels)) {
            const int node = source.node_named(keys->mNodeName);
            if (node <= 0) continue;  // The root's transform is ours.
            if (const auto matrix = std::exchange(model.nodes[node].matrix, {}))
                model.nodes[node].transform = decomposed(*matrix);
            add_channel(node, Animated::translation, keys->mPositionKeys, keys->mNumPositionKeys);
            add_channel(node, Animated::rotation, keys->mRotationKeys, keys->mNumRotationKeys);
            add_channel(node, Animated::scale, keys->mScalingKeys, keys->mNumScalingKeys);
        }
        for (const aiMeshMorphAnim* keys : std::span(given.mMorphMeshChannels, given.mNumMorphMeshChannels)) {
            const std::string_view target = keys->mName.C_Str();  // For FBX, some versions add "*" and a number.
            const int node = source.node_named(aiString(std::string(target.substr(0, target.rfind('*')))));
            if (node >= 0) add_channel(node, Animated::weights, keys->mKeys, keys->mNumKeys);
        }
    }
};

}  // namespace

void add_animations(const Source& source, Model& model) {
    AnimationConverter converter{source, model};
    for (const aiAnimation* animation : std::span(source.scene.mAnimations, source.scene.mNumAnimations))
        converter.add(*animation);
}

}  // namespace gnomon::assimp
