#pragma once

#include <glad/gl.h>

#include <optional>

#include "core/math.h"

namespace gnomon::gl {

/// Texels or pixels from `low` up to, but not including, `high`.
struct Rectangle {
    ivec2 low{0};
    ivec2 high{0};

    ivec2 size() const { return high - low; }
    bool empty() const { return high.x <= low.x || high.y <= low.y; }
};

enum class Blend {
    off,
    over,
    add,
    multiply,  // The colours. Alpha keeps the greatest.
    filter,    // The shader's first colour, plus the target's times its second.
};

/// All fixed-function state that a pass depends on, so that none relies on what another left behind.
struct RasterState {
    GLuint framebuffer = 0;
    ivec2 size{0};
    std::optional<Rectangle> scissor;
    GLenum depth_test = GL_ALWAYS;
    bool depth_write = true;
    bool depth_clamp = false;
    Blend blend = Blend::off;
};

/// Also turns off face culling, makes clip depth run from 0 to 1, and lets sRGB targets encode.
void apply(const RasterState& state);

/// Both clear the bound framebuffer, within the scissor.
inline void clear_color(const vec4& color) {
    glClearBufferfv(GL_COLOR, 0, &color.x);
}
inline void clear_depth(float depth) {
    glClearBufferfv(GL_DEPTH, 0, &depth);
}

/// Call before a compute pass or a copy reads what was just drawn. Sampling a texture that is attached to the bound
/// framebuffer is a feedback loop (GL 4.5, 9.3.1), which drivers handle poorly even after a texture barrier. Zink may
/// also copy wrong texels from one.
void unbind_framebuffer();

void set_enabled(GLenum capability, bool enabled);

/// Puts back OpenGL's defaults, for whoever draws next.
void reset_raster_state();

}  // namespace gnomon::gl
