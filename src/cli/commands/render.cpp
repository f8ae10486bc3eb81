#include <algorithm>
#include <set>

#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "cli/commands/session.h"
#include "workflow/capture.h"

namespace gnomon {
namespace {

struct Shot {
    Camera camera;
    std::string suffix;  // Of the file's name.
};

/// A camera's name comes from the user's files, and must not lead out of the folder or need quoting.
std::string as_file_name(std::string name) {
    const auto is_unsafe = [](unsigned char letter) {
        return letter < 128 && std::isalnum(letter) == 0 && letter != '-';
    };
    std::ranges::replace_if(name, is_unsafe, '_');
    return name;
}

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

/// Follows a sequence: it bakes again only where a baked light has moved.
class SequenceLighting {
public:
    std::shared_ptr<const BakedLighting> of(const OpenScene& open) {
        if (!needs_bake(open.description)) return nullptr;
        const BakeInput input = bake_input_of(open);
        const Hash key = bake_key(input);
        if (bake_ != nullptr && key == key_) return lighting_;
        // Only the first bake is cached: a moving sun would fill the disk.
        bake_ = bake_ == nullptr ? bake_on_demand(input).bake
                                 : bake_lighting(input, {.progress = console_progress(), .previous = bake_}).bake;
        key_ = key;
        lighting_ = compose(*bake_, input);
        return lighting_;
    }

private:
    Hash key_;
    std::shared_ptr<const Bake> bake_;
    std::shared_ptr<const BakedLighting> lighting_;
};

OpenScene moment_of(OpenScene open, const Options& options, const Shot& shot, int index) {
    open.description = seen_from(open.description, shot.camera);
    open.description.capture.time += index / options.fps;
    return open;
}

}  // namespace

Exit run_render(const Options& options) {
    const OpenScene open = open_scene_of(options);
    const std::vector<Shot> shots = shots_of(open, options);
    for (const Shot& shot : shots) check_capture_file(moment_of(open, options, shot, 0), file_of(options, shot, 0));

    HeadlessRenderer renderer(options.device);
    SequenceLighting lighting;
    const Progress progress = console_progress();
    const int moments = std::max(options.sequence, 1);
    Json files = Json::array();
    std::string text;
    for (int index = 0; index < moments; ++index) {
        if (moments > 1) progress.report("rendering the sequence", static_cast<double>(index) / moments);
        for (const Shot& shot : shots) {
            const OpenScene moment = moment_of(open, options, shot, index);
            const Path file = file_of(options, shot, index);
            capture(renderer.get(), moment, {file, lighting.of(moment), 0, progress});
            renderer.print_device_messages();
            files.push_back(to_utf8(file));
            text += to_utf8(file) + "\n";
        }
    }
    print_result(
        options,
        {{"files", files}, {"renderer", gl::device().renderer}, {"size", json_of(open.description.capture.size)}},
        text);
    return Exit::done;
}

}  // namespace gnomon
