#include "gl/device.h"

#include <glad/gl.h>

#include <algorithm>

namespace gnomon::gl {
namespace {

Device current_device;
Warnings debug_errors;

void GLAD_API_PTR collect_error(GLenum source, GLenum /*type*/, GLuint /*id*/, GLenum /*severity*/, GLsizei /*length*/,
                                const GLchar* message, const void* /*user*/) {
    constexpr size_t most_kept = 32;
    // The compiler's errors are reported with their file and line instead.
    if (source != GL_DEBUG_SOURCE_SHADER_COMPILER && debug_errors.size() < most_kept) {
        debug_errors.push_back(fmt::format("OpenGL: {}", message));
    }
}

int integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

std::string text(GLenum name) {
    return reinterpret_cast<const char*>(glGetString(name));
}

Device query_device() {
    Device found{.renderer = text(GL_RENDERER),
                 .max_texture_size = integer(GL_MAX_TEXTURE_SIZE),
                 .max_array_layers = integer(GL_MAX_ARRAY_TEXTURE_LAYERS),
                 .max_samples = std::min(integer(GL_MAX_DEPTH_TEXTURE_SAMPLES), integer(GL_MAX_COLOR_TEXTURE_SAMPLES))};
    for (const char* name : {"llvmpipe", "softpipe", "SwiftShader", "Basic Render"}) {
        found.software |= found.renderer.find(name) != std::string::npos;
    }
    if (GLAD_GL_ARB_texture_filter_anisotropic != 0 || GLAD_GL_EXT_texture_filter_anisotropic != 0) {
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY, &found.max_anisotropy);
    }
    return found;
}

}  // namespace

void start_device(FunctionLoader loader) {
    if (gladLoadGL(loader) == 0) fail("the OpenGL driver could not be loaded");
    if (GLAD_GL_VERSION_4_5 == 0) {
        fail("OpenGL 4.5 is needed, but {} offers {}", text(GL_RENDERER), text(GL_VERSION));
    }
    current_device = query_device();

    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_FALSE);
    for (const GLenum type : {GL_DEBUG_TYPE_ERROR, GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR}) {
        glDebugMessageControl(GL_DONT_CARE, type, GL_DONT_CARE, 0, nullptr, GL_TRUE);
    }
    glDebugMessageCallback(collect_error, nullptr);
}

const Device& device() {
    return current_device;
}

Warnings take_debug_errors() {
    return std::exchange(debug_errors, {});
}

void finish() {
    glFinish();
}

}  // namespace gnomon::gl
