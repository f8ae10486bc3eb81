#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.h"
#include "core/math.h"
#include "gl/device.h"
#include "measure/bench.h"

namespace gnomon {

enum class Exit { done, failure, bad_usage, over_threshold };

/// What the command line asks for.
struct Options {
    Exit (*command)(const Options&) = nullptr;  // Null: the viewer.
    Path scene;
    std::vector<std::string> overrides;  // Those of --set, then --size, --time and --view as capture.KEY=VALUE.
    std::string camera;
    std::optional<ivec2> size;
    Path output;
    bool json = false;
    int threads = 0;  // 0: one per core.
    std::optional<Path> shader_folder;
    gl::DeviceOptions device;

    bool all_cameras = false;
    int sequence = 0;  // Pictures; 0 for one with no number.
    double fps = 30;

    BenchMotion motion = BenchMotion::none;
    int frames = BenchOptions{}.frames;
    std::vector<std::string> techniques;  // Empty: all.
    std::vector<std::string> layouts;     // Empty: the scene's own.
    bool tune_first = false;
    std::string tune_goal = "error";
    bool clear_cache = false;

    Path picture, reference;
    std::optional<double> max_error;
};

}  // namespace gnomon
