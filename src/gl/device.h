#pragma once

#include <string>

#include "core/error.h"

namespace gnomon::gl {

using FunctionLoader = void (*(*)(const char* name))();

/// Call once a context is current: loads OpenGL, refuses a version below 4.5 and starts collecting debug errors.
void start_device(FunctionLoader loader);

struct Device {
    std::string renderer;
    bool software = false;
    int max_texture_size = 0;
    int max_array_layers = 0;
    int max_samples = 0;  // That depth and colour textures both allow.
    float max_anisotropy = 1;
};

const Device& device();

/// The errors that the driver has reported since the last call.
Warnings take_debug_errors();

/// Waits until all submitted work is done.
void finish();

}  // namespace gnomon::gl
