// Contexts for the commands. With EGL (egl_context.cpp) they need no display. Without it (glfw_context.cpp) they
// belong to a hidden window, and only the device that the window system gives is known.
#pragma once

#include <memory>

#include "gl/device_choice.h"

namespace gnomon::gl {

/// Opens each device in turn, so call it while no context is current.
std::vector<ListedDevice> list_devices();

/// Makes an OpenGL 4.5 core context current for as long as the returned object lives, and starts its device.
[[nodiscard]] std::shared_ptr<void> open_headless_context(const DeviceOptions& options);

}  // namespace gnomon::gl
