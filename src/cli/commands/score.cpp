#include "cli/commands/commands.h"
#include "cli/commands/report_difference.h"
#include "cli/commands/session.h"
#include "measure/judge.h"
#include "workflow/capture.h"
#include "workflow/outputs.h"

namespace gnomon {
namespace {

/// The picture gives the frame its size, unless it is only the crop, or an option names a size.
OpenScene open_for_picture(Options options, ivec2 size) {
    std::optional<PixelRect> crop = options.crop;
    if (!crop && is_scene_file(options.scene)) crop = read_side_file(options.scene).record.crop;
    if (!crop || crop->size != size)
        options.overrides.insert(options.overrides.begin(), fmt::format("capture.size=[{}, {}]", size.x, size.y));
    return open_scene_of(options);
}

}  // namespace

Exit run_score(const Options& options) {
    Image<vec4> picture = read_float_image(options.picture);
    if (options.flip) picture = upside_down(std::move(picture));
    if (options.srgb) picture = decoded_from_srgb(std::move(picture));

    const OpenScene open = open_for_picture(options, picture.size());
    const Frame frame = frame_of(open.description, open.scene, open.sky, camera_named(open, options.camera));
    const std::optional<PixelRect> crop = wanted_record(open, options).crop;
    check_crop(crop, frame.size);
    if (picture.size() != frame.size && !(crop && picture.size() == crop->size)) {
        fail("{}: its size, {}x{}, is not the one asked for, {}x{}", to_utf8(options.picture), picture.width,
             picture.height, frame.size.x, frame.size.y);
    }
    if (!options.output.empty()) {
        if (is_same_file(options.output, options.picture))
            fail("{}: this is the picture to judge; choose another name for the map", to_utf8(options.output));
        require_picture_name(options.output);
        require_writable(options.output, open);
        // The map's writer removes the side file of any capture that it replaces.
        if (is_same_file(side_file_of(options.output), open.file)) require_writable(open.file, open);
    }

    Judgement result = judge_picture(picture, frame, crop, console_progress());
    for (std::string& warning : result.warnings) warning = fmt::format("{}: {}", to_utf8(options.picture), warning);
    print_warnings(result.warnings);
    if (!options.output.empty()) write_picture(options.output, result.difference.map, true);
    return report_difference(options, result.difference,
                             {{"size", json_of(frame.size)}, {"warnings", result.warnings}});
}

}  // namespace gnomon
