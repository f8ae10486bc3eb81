#include "cli/commands/report_difference.h"

namespace gnomon {

Exit report_difference(const Options& options, const Difference& found, const Json& more) {
    const Score& score = found.score;
    const std::string excess = excess_over(options.thresholds, found);
    Json json = json_of(score);
    json.update({{"largest", found.largest},
                 {"pixels", found.judged_pixels},
                 {"differing_pixels", found.differing_pixels},
                 {"passed", excess.empty()}});
    json.update(more);
    print_result(
        options, json,
        fmt::format("error {:.3f}%  leak {:.2f}%  acne {:.2f}%  largest {:.1f}%  {} of {} pixels differ\n", score.error,
                    score.leak, score.acne, found.largest, found.differing_pixels, found.judged_pixels));
    if (excess.empty()) return Exit::done;
    print_error(fmt::format("{}: {}", to_utf8(options.picture), excess));
    return Exit::over_threshold;
}

}  // namespace gnomon
