#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "core/image_io.h"
#include "measure/difference.h"
#include "workflow/outputs.h"

namespace gnomon {

Exit run_diff(const Options& options) {
    const Image<vec4> picture = read_float_image(options.picture);
    const Image<vec4> reference = read_float_image(options.reference);
    if (picture.size() != reference.size()) {
        fail("{}: its size, {}x{}, differs from that of {}, {}x{}", to_utf8(options.picture), picture.width,
             picture.height, to_utf8(options.reference), reference.width, reference.height);
    }
    const Difference result = difference(picture, reference);
    if (result.judged_pixels == 0)
        fail("{}: all transparent, so there is nothing to compare", to_utf8(options.reference));
    if (!options.output.empty()) {
        if (is_same_file(options.output, options.picture) || is_same_file(options.output, options.reference)) {
            fail("{}: this is one of the two pictures; choose another name for the map", to_utf8(options.output));
        }
        require_picture_name(options.output);
        write_picture(options.output, result.map, true);
    }

    const Score& score = result.score;
    const bool over = options.max_error && score.error > *options.max_error;
    Json json = json_of(score);
    json.update({{"largest", result.largest},
                 {"pixels", result.judged_pixels},
                 {"differing_pixels", result.differing_pixels},
                 {"passed", !over}});
    print_result(
        options, json,
        fmt::format("error {:.3f}%  leak {:.2f}%  acne {:.2f}%  largest {:.1f}%  {} of {} pixels differ\n", score.error,
                    score.leak, score.acne, result.largest, result.differing_pixels, result.judged_pixels));
    if (!over) return Exit::done;
    print_error(
        fmt::format("{}: the error, {:.3g}%, is over {}%", to_utf8(options.picture), score.error, *options.max_error));
    return Exit::over_threshold;
}

}  // namespace gnomon
