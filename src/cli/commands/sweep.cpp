#include "workflow/sweep/sweep.h"

#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "cli/commands/session.h"
#include "workflow/sweep/sweep_json.h"

namespace gnomon {
namespace {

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
    const SweepRequest request{options.variations, options.camera,         wanted_record(open, options).crop,
                               options.output,     default_cache_folder(), console_progress()};
    check_sweep_folder(open, request);

    HeadlessRenderer renderer(options.device);
    const Sweep result = sweep(renderer.get(), open, request);
    print_warnings(result.warnings);
    renderer.print_device_messages();

    print_result(options, sweep_json(result),
                 fmt::format("{}\nWrote the pictures, sweep.csv, sweep.json, sweep.svg and sweep.png to {}\n",
                             rows_table(result), to_utf8(options.output)));
    return Exit::done;
}

}  // namespace gnomon
