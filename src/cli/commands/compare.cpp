#include "measure/compare.h"

#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "cli/commands/session.h"
#include "workflow/report/comparison_files.h"
#include "workflow/report/report.h"

namespace gnomon {
namespace {

std::string table_of(const Comparison& comparison) {
    size_t name_width = 14;  // Enough for every technique's plain name.
    for (const TechniqueResult& result : comparison.techniques) name_width = std::max(name_width, result.name.size());
    const auto padded = [&](std::string_view name) { return fmt::format("{:{}}", name, name_width); };
    std::string text = fmt::format("{}{:>24}{:>18}\n{}{:>8}{:>8}{:>8}{:>8}{:>10}{:>11}{:>12}{:>9}{:>7}\n", padded(""),
                                   "with the mask", "error alone", padded("technique"), "error", "leak", "acne",
                                   "as set", "stretched", "hand-over", "shimmer", "ms", "MB");
    for (const TechniqueResult& result : comparison.techniques) {
        const Score& score = result.with_mask.score;
        text += fmt::format("{}{:>7.2f}%{:>7.2f}%{:>7.2f}%{:>7.2f}%{:>9.2f}%{:>11}{:>12}{:>9.1f}{:>7.1f}\n",
                            padded(result.name), score.error, score.leak, score.acne, result.alone.score.error,
                            result.stretched.score.error, figure_text(result.hand_over, 4),
                            figure_text(result.shimmer.overall, shimmer_decimals(comparison)), result.frame_ms,
                            megabytes(result.bytes));
    }
    if (const std::optional<Verdict> verdict = verdict_of(comparison))
        text += fmt::format("\nBest: {}. Cheapest for its error: {}.\n", verdict->best->name, verdict->cheapest->name);
    if (!comparison.fog.empty()) text += fmt::format("\n{}{:>8}{:>10}\n", padded("fog"), "error", "added ms");
    for (const FogResult& result : comparison.fog)
        text += fmt::format("{}{:>7.2f}%{:>10.1f}\n", padded(result.name()), result.error, result.fog_ms);
    return text;
}

}  // namespace

Exit run_compare(const Options& options) {
    const OpenScene as_opened = open_scene_of(options);
    const std::vector<TechniqueRef> chosen = techniques_to_compare(options.techniques, as_opened.description.shadow);
    const OpenScene open = prepared_for_comparison(as_opened);
    check_comparison_folder(open, options.output);
    HeadlessRenderer renderer(options.device);
    const Camera& camera = camera_named(open, options.camera);
    const Comparison comparison = compare(renderer.get(), baked_frame(open, camera),
                                          {chosen, options.layouts, options.tune_first, console_progress()});
    renderer.print_device_messages();

    const ComparisonOrigin origin{as_opened, options.scene_as_typed, options.arguments, options.tune_first};
    const std::string figures = write_comparison(comparison, open, camera, origin, options.output);
    print_result(options, Json::parse(figures),
                 fmt::format("{}\nWrote {}\n", table_of(comparison), to_utf8(options.output / report_page_name)));
    return Exit::done;
}

}  // namespace gnomon
