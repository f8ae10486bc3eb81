#pragma once

#include <span>

namespace gnomon {

struct EmbeddedShader {
    const char* name;  // Relative to shaders/.
    const char* text;
};

/// Defined by cmake/embed_shaders.cmake.
std::span<const EmbeddedShader> embedded_shaders();

}  // namespace gnomon
