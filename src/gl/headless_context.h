#pragma once

#include <memory>

namespace gnomon::gl {

/// Makes an OpenGL 4.5 core context current for as long as the returned object lives, and starts the device.
/// With EGL it needs no display; without, it is a hidden window.
[[nodiscard]] std::shared_ptr<void> open_headless_context();

}  // namespace gnomon::gl
