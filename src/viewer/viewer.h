#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.h"
#include "core/math.h"
#include "gl/device.h"

namespace gnomon {

struct ViewerOptions {
    Path scene;                          // Empty: the showcase.
    std::vector<std::string> overrides;  // KEY=VALUE; --time and --view arrive as capture.time and capture.view.
    std::string camera;                  // Empty: the first.
    std::optional<ivec2> window_size;    // --size, in pixels. None: most of the screen.
    std::optional<Path> shader_folder;   // --shaders. None: the checkout's, if it is beside the build.
    gl::DeviceOptions device;
};

/// Opens the window and returns the exit status once it closes. Throws Error if there is no display, if the first scene
/// does not open, or if the OpenGL context is lost.
int run_viewer(const ViewerOptions& options);

}  // namespace gnomon
