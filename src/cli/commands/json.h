#pragma once

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/options.h"
#include "measure/score.h"

namespace gnomon {

using Json = nlohmann::ordered_json;

/// Names in model files may be any bytes; those that are not UTF-8 are replaced.
inline std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline void print_result(const Options& options, const Json& json, const std::string& text) {
    end_progress();
    fmt::print("{}", options.json ? json_text(json) : text);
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
