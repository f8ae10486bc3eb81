#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/commands/report_difference.h"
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
    const auto is_left_out = [](const vec4& pixel) { return pixel.a <= 0.5F; };
    if (result.judged_pixels == reference.pixels.size() && std::ranges::any_of(picture.pixels, is_left_out)) {
        print_warnings({fmt::format("{}: its transparent pixels count, unless it is given second, as the reference",
                                    to_utf8(options.picture))});
    }
    return report_difference(options, result);
}

}  // namespace gnomon
