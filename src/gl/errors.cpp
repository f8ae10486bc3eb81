#include "gl/errors.h"

#include <glad/gl.h>

#include "core/memory.h"
#include "gl/device.h"

namespace gnomon::gl {
namespace {

thread_local Warnings debug_errors;  // Each thread has its own context, and debug output is synchronous.

void keep_error(std::string_view message) {
    constexpr size_t most_kept = 32;  // One bug usually repeats in every draw.
    if (debug_errors.size() < most_kept) debug_errors.push_back(fmt::format("OpenGL: {}", message));
}

void GLAD_API_PTR collect_error(GLenum source, GLenum /*type*/, GLuint /*id*/, GLenum /*severity*/, GLsizei /*length*/,
                                const GLchar* message, const void* /*user*/) {
    // The compiler's errors are reported with their file and line instead.
    if (source != GL_DEBUG_SOURCE_SHADER_COMPILER) keep_error(message);
}

[[noreturn]] void fail_as_lost() {
    throw ContextLost(
        fmt::format("{} was reset and lost the OpenGL context, which a very long frame or a driver fault causes; "
                    "lower the picture's size, render.samples or shadow.samples",
                    device().renderer));
}

}  // namespace

void check_errors(std::string_view what) {
    if (glGetGraphicsResetStatus() != GL_NO_ERROR) fail_as_lost();
    bool out_of_memory = false;
    // A driver may keep a flag for each kind of error, and clears one a call (GL 4.5, 2.3.1).
    for (GLenum error = glGetError(); error != GL_NO_ERROR; error = glGetError()) {
        if (error == GL_CONTEXT_LOST) fail_as_lost();
        out_of_memory |= error == GL_OUT_OF_MEMORY;
        if (debug_errors.empty()) keep_error(fmt::format("error {:#x} in {}; --gl-debug tells more", error, what));
    }
    if (!out_of_memory) return;
    debug_errors.clear();  // They follow from it.
    throw OutOfMemory(fmt::format("out of memory: {} has no room for {}", device().renderer, what));
}

void require_memory(size_t bytes, std::string_view what) {
    constexpr size_t least_checked = 1 << 20;  // Asking the system takes longer than a small allocation.
    constexpr size_t reserve = 96 << 20;       // For the driver's shader compiler and its bins of triangles.
    if (!device().software || bytes < least_checked) return;
    const std::optional<size_t> available = available_memory();
    if (!available || bytes + reserve <= *available) return;
    throw OutOfMemory(fmt::format("out of memory: {} would take {} MB, and {} MB are left", what, bytes / 1'000'000,
                                  (std::max(*available, reserve) - reserve) / 1'000'000));
}

void enable_debug_output() {
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_FALSE);
    for (const GLenum type : {GL_DEBUG_TYPE_ERROR, GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR}) {
        glDebugMessageControl(GL_DONT_CARE, type, GL_DONT_CARE, 0, nullptr, GL_TRUE);
    }
    glDebugMessageCallback(collect_error, nullptr);
}

Warnings take_debug_errors() {
    return std::exchange(debug_errors, {});
}

}  // namespace gnomon::gl
