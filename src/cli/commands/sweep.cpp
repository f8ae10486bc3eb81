#include "workflow/sweep/sweep.h"

#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "cli/commands/session.h"
#include "workflow/outputs.h"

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

std::string rows_table(const Sweep& result) {
    std::vector<size_t> widths;
    std::string text;
    for (const auto& [key, values] : result.variations) {
        widths.push_back(2 + std::max(key.size(), std::ranges::max(values, {}, std::ranges::size).size()));
        text += fmt::format("{:{}}", key, widths.back());
    }
    text += "   error    leak    acne       ms      MB\n";
    for (const SweepRow& row : result.rows) {
        for (size_t key = 0; key < widths.size(); ++key) text += fmt::format("{:{}}", row.values[key], widths[key]);
        text += row.score ? fmt::format("{:7.2f}%{:7.2f}%{:7.2f}%", row.score->error, row.score->leak, row.score->acne)
                          : "       -       -       -";
        text += fmt::format("{:9.1f}{:8.1f}\n", row.frame_ms, megabytes(row.bytes));
    }
    return text;
}

}  // namespace

Exit run_sweep(const Options& options) {
    const OpenScene open = open_scene_of(options);
    const Path figures = options.output / "sweep.json";
    require_writable(figures, open);

    HeadlessRenderer renderer(options.device);
    const Sweep result = sweep(renderer.get(), open,
                               {options.variations, options.camera, wanted_record(open, options).crop, options.output,
                                default_cache_folder(), console_progress()});
    print_warnings(result.warnings);
    renderer.print_device_messages();

    const Json json{{"renderer", gl::device().renderer},
                    {"software", gl::device().software},
                    {"bakes", result.bakes},
                    {"traces", result.traces},
                    {"rows", rows_json(result)}};
    write_file(figures, json_text(json));
    print_result(options, json,
                 fmt::format("{}\nWrote the pictures, sweep.csv, sweep.json, sweep.svg and sweep.png to {}\n",
                             rows_table(result), to_utf8(options.output)));
    return Exit::done;
}

}  // namespace gnomon
