// Which keys do nothing, given the others. The panel hides their rows, or dims them and says why.
#pragma once

#include <algorithm>

#include "settings/description.h"

namespace gnomon::viewer {

using Keys = std::initializer_list<std::string_view>;

inline bool is_among(std::string_view key, Keys keys) {
    return std::ranges::find(keys, key) != keys.end();
}

// Each gives a sentence, or nothing if the key has an effect.
std::string_view why_unused(const SceneDescription& scene, std::string_view shadow_key);
std::string_view why_unused(const FogSettings& fog, std::string_view key);
std::string_view why_unused(const ModelPlacement& model, std::string_view key);
std::string_view why_unused(const Light& light, std::string_view key);
std::string_view why_unused(const Camera& camera, std::string_view key);

}  // namespace gnomon::viewer
