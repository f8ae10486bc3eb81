#include "workflow/sweep/sweep_json.h"

#include "gl/device.h"

namespace gnomon {
namespace {

/// Numbers, switches, vectors and quoted text are written alike in TOML and JSON. Anything else stays as it was typed.
Json value_json(const std::string& text) {
    Json value = Json::parse(text, nullptr, false);
    return value.is_discarded() || value.is_null() ? Json(text) : value;
}

Json rows_json(const Sweep& result) {
    Json rows = Json::array();
    for (const SweepRow& row : result.rows) {
        Json json;
        for (size_t key = 0; key < row.values.size(); ++key)
            json["values"][result.variations[key].key] = value_json(row.values[key]);
        json.update(row.score ? json_of(*row.score) : Json{{"error", nullptr}, {"leak", nullptr}, {"acne", nullptr}});
        json.update({{"frame_ms", row.frame_ms}, {"bytes", row.bytes}, {"file", to_utf8(row.file)}});
        rows.push_back(std::move(json));
    }
    return rows;
}

}  // namespace

Json sweep_json(const Sweep& result) {
    return {{"renderer", gl::device().renderer},
            {"software", gl::device().software},
            {"bakes", result.bakes},
            {"traces", result.traces},
            {"rows", rows_json(result)}};
}

}  // namespace gnomon
