#include <algorithm>
#include <set>

#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "cli/commands/session.h"
#include "workflow/bake_keeper.h"
#include "workflow/capture.h"
#include "workflow/outputs.h"

namespace gnomon {
namespace {

struct Shot {
    Camera camera;
    std::string suffix;  // Of the file's name.
};

std::vector<Shot> shots_of(const OpenScene& open, const Options& options) {
    if (!options.all_cameras) return {{camera_named(open, options.camera)}};
    std::vector<Shot> shots;
    std::set<std::string> taken;
    for (const Camera& camera : open.description.cameras) {
        std::string suffix = fmt::format("-{}", as_file_name(camera.name));
        while (!taken.insert(suffix).second) suffix += fmt::format("-{}", shots.size());
        shots.push_back({camera, suffix});
    }
    return shots;
}

Path file_of(const Options& options, const Shot& shot, int index) {
    const int digits = std::max<int>(4, std::ssize(std::to_string(options.sequence - 1)));
    const std::string number = options.sequence > 0 ? fmt::format("-{:0{}}", index, digits) : "";
    const Path& file = options.output;
    return file.parent_path() / path_from_utf8(to_utf8(file.stem()) + shot.suffix + number + to_utf8(file.extension()));
}

double time_of(const OpenScene& open, const Options& options, int index) {
    return open.description.capture.time + index / options.fps;
}

OpenScene moment_of(OpenScene open, const Options& options, const Shot& shot, int index) {
    open.description = seen_from(open.description, shot.camera);
    open.description.capture.time = time_of(open, options, index);
    return open;
}

}  // namespace

Exit run_render(const Options& options) {
    const OpenScene open = open_scene_of(options);
    const std::vector<Shot> shots = shots_of(open, options);
    CaptureRecord record = wanted_record(open, options);
    if (options.rebake) record.baked_at.reset();
    for (const Shot& shot : shots)
        check_capture_file(moment_of(open, options, shot, 0), file_of(options, shot, 0), record);

    HeadlessRenderer renderer(options.device);
    BakeKeeper keeper(default_cache_folder());
    bool kept_a_bake = false;
    const Progress progress = console_progress();
    const int moments = std::max(options.sequence, 1);
    Json files = Json::array();
    std::string text;
    for (int index = 0; index < moments; ++index) {
        if (moments > 1) progress.report("rendering the sequence", static_cast<double>(index) / moments);
        std::shared_ptr<const BakedLighting> baked;
        if (needs_bake(open.description)) {
            const OpenScene now = moment_of(open, options, shots.front(), index);
            if (index > 0 && !options.rebake) {
                const double earlier = record.baked_at.value_or(time_of(open, options, index - 1));
                record.baked_at = kept_bake_time(now, earlier);
                kept_a_bake |= record.baked_at.has_value();
            }
            baked = keeper.lighting_for(bake_input_of(now, record.baked_at), progress);
            keeper.stop_caching();  // A moving light would fill the disk.
            const Warnings warnings = keeper.take_warnings();
            if (index == 0) print_warnings(warnings);
        }
        for (const Shot& shot : shots) {
            const OpenScene moment = moment_of(open, options, shot, index);
            const Path file = file_of(options, shot, index);
            capture(renderer.get(), moment, {.file = file, .baked = baked, .progress = progress, .record = record});
            renderer.print_device_messages();
            files.push_back(to_utf8(file));
            text += to_utf8(file) + "\n";
        }
    }
    if (kept_a_bake)
        print_note("one bake lit the sequence, so its bounced light stands still; --rebake bakes each picture");
    const ivec2 size = record.crop ? record.crop->size : open.description.capture.size;
    print_result(
        options,
        {{"files", files}, {"renderer", gl::device().renderer}, {"size", json_of(size)}, {"bakes", keeper.bakes()}},
        text);
    return Exit::done;
}

}  // namespace gnomon
