#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "cli/commands/session.h"
#include "workflow/check/check_reports.h"

namespace gnomon {
namespace {

Json capture_json(const CheckedCapture& checked) {
    const std::optional<Difference>& found = checked.difference;
    return {{"file", to_utf8(checked.file)},
            {"error", found ? Json(found->score.error) : Json()},
            {"largest", found ? Json(found->largest) : Json()},
            {"differing_pixels", found ? Json(found->differing_pixels) : Json()},
            {"passed", checked.passed()},
            {"updated", checked.outcome == CheckOutcome::updated},
            {"cause", checked.cause.empty() ? Json() : Json(checked.cause)}};
}

}  // namespace

Exit run_check(const Options& options) {
    find_captures(options.captures);  // Refuses a wrong folder before anything is made.
    if (!options.output.empty()) check_reports_folder(options.output);

    HeadlessRenderer renderer(options.device);
    const CheckResult result = check_captures(renderer.get(), {options.captures, options.thresholds, options.update,
                                                               default_cache_folder(), console_progress()});
    print_warnings(result.warnings);
    renderer.print_device_messages();

    Json captures = Json::array();
    std::string text;
    for (const CheckedCapture& checked : result.captures) {
        captures.push_back(capture_json(checked));
        const std::string name = to_utf8(checked.file);
        if (!checked.passed())
            print_error(checked.cause.starts_with(name) ? checked.cause : name + ": " + checked.cause);
        if (checked.outcome == CheckOutcome::updated) text += fmt::format("Updated {}\n", name);
    }
    text += result.summary() + "\n";
    if (!options.output.empty()) {
        write_check_reports(result, gl::device().renderer, options.output);
        text += fmt::format("Wrote {} and {} to {}\n", check_page_name, check_junit_name, to_utf8(options.output));
    }
    const Exit status = result.count(CheckOutcome::broken) > 0    ? Exit::failure
                        : result.count(CheckOutcome::differs) > 0 ? Exit::over_threshold
                                                                  : Exit::done;
    print_result(options,
                 {{"renderer", gl::device().renderer}, {"passed", status == Exit::done}, {"captures", captures}}, text);
    return status;
}

}  // namespace gnomon
