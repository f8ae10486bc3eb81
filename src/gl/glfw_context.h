#pragma once

#include "core/math.h"
#include "gl/device.h"

struct GLFWwindow;

namespace gnomon::gl {

/// Opens a window with an OpenGL 4.5 core context on the chosen device, makes that current and starts the device.
/// GLFW must be running, and the caller's own window hints hold. Throws if there is no such context.
GLFWwindow* open_window(ivec2 size, const DeviceOptions& options);

}  // namespace gnomon::gl
