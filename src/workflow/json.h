#pragma once

#include <nlohmann/json.hpp>

#include "measure/score.h"

namespace gnomon {

using Json = nlohmann::ordered_json;

/// Names in model files may be any bytes; those that are not UTF-8 are replaced.
inline std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline Json json_of(const Score& score) {
    return {{"error", score.error}, {"leak", score.leak}, {"acne", score.acne}};
}

inline Json json_of(const dvec3& vector) {
    return {vector.x, vector.y, vector.z};
}

inline Json json_of(const ivec2& size) {
    return {size.x, size.y};
}

}  // namespace gnomon
