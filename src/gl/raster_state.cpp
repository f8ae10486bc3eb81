#include "gl/raster_state.h"

namespace gnomon::gl {

void set_enabled(GLenum capability, bool enabled) {
    (enabled ? glEnable : glDisable)(capability);
}

void apply(const RasterState& state) {
    glBindFramebuffer(GL_FRAMEBUFFER, state.framebuffer);
    glViewport(0, 0, state.size.x, state.size.y);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glDisable(GL_CULL_FACE);
    glFrontFace(GL_CCW);

    set_enabled(GL_SCISSOR_TEST, state.scissor.has_value());
    if (const auto& box = state.scissor) glScissor(box->low.x, box->low.y, box->size().x, box->size().y);

    glEnable(GL_DEPTH_TEST);
    glDepthFunc(state.depth_test);
    glDepthMask(state.depth_write ? GL_TRUE : GL_FALSE);
    set_enabled(GL_DEPTH_CLAMP, state.depth_clamp);

    set_enabled(GL_BLEND, state.blend != Blend::off);
    glBlendEquationSeparate(GL_FUNC_ADD, state.blend == Blend::multiply ? GL_MAX : GL_FUNC_ADD);
    if (state.blend == Blend::multiply) glBlendFunc(GL_ZERO, GL_SRC_COLOR);
    if (state.blend == Blend::filter) glBlendFuncSeparate(GL_ONE, GL_SRC1_COLOR, GL_ZERO, GL_ONE);
    if (state.blend == Blend::add) glBlendFunc(GL_ONE, GL_ONE);
    if (state.blend == Blend::over) glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

void unbind_framebuffer() {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void reset_raster_state() {
    unbind_framebuffer();
    glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    for (const GLenum capability :
         {GL_FRAMEBUFFER_SRGB, GL_CULL_FACE, GL_SCISSOR_TEST, GL_DEPTH_TEST, GL_DEPTH_CLAMP, GL_BLEND}) {
        glDisable(capability);
    }
    glBlendEquation(GL_FUNC_ADD);
    glDepthMask(GL_TRUE);
    glBindSampler(0, 0);
    glBindVertexArray(0);
    glUseProgram(0);
}

}  // namespace gnomon::gl
