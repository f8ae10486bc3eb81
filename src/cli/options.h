#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/files.h"
#include "core/math.h"
#include "core/pixel_rect.h"
#include "gl/device.h"
#include "measure/bench.h"
#include "measure/difference.h"
#include "workflow/sweep/variation.h"

namespace gnomon {

enum class Exit { done, failure, bad_usage, over_threshold };

/// What the command line asks for.
struct Options {
    Exit (*command)(const Options&) = nullptr;  // Null: the viewer.
    std::vector<std::string> arguments;         // As they were typed.

    Path scene;
    Path scene_as_typed;                 // It differs for a bundled scene's name.
    std::vector<std::string> overrides;  // Those of --set, then --size, --time and --view as capture.KEY=VALUE.
    std::string camera;
    std::optional<ivec2> size;
    std::optional<PixelRect> crop;
    Path output;
    bool json = false;
    int threads = 0;  // 0: one per core.
    std::optional<Path> shader_folder;
    gl::DeviceOptions device;

    bool all_cameras = false;
    int sequence = 0;  // Pictures; 0 for one with no number.
    double fps = 30;
    bool rebake = false;

    BenchMotion motion = BenchMotion::none;
    int frames = BenchOptions{}.frames;
    std::vector<std::string> techniques;  // Empty: all.
    std::vector<std::string> layouts;     // Empty: the scene's own.
    bool tune_first = false;
    std::string tune_goal = "error";
    bool clear_cache = false;
    bool exports_obj = false;
    bool exports_glb_only = false;

    Path picture, reference;
    bool flip = false, srgb = false;  // How `picture` was saved.
    Thresholds thresholds;

    std::vector<Variation> variations;
    Path captures;  // The folder to check.
    bool update = false;
};

}  // namespace gnomon
