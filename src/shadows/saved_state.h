// Guards that put the engine's OpenGL state back when they end.
#pragma once

#include <array>

#include "opengl.h"

namespace gnomon::shadows {

/// While it lives, the rasteriser is set up for a shadow map, whatever the engine had chosen.
class CasterState {
public:
    CasterState(const Gl& gl, unsigned framebuffer, int resolution);
    ~CasterState();
    CasterState(const CasterState&) = delete;
    CasterState& operator=(const CasterState&) = delete;

private:
    /// Exchanges the context's state with the members'.
    void swap();

    struct Switch {
        unsigned name;
        bool is_on;
    };

    const Gl& gl_;
    std::array<Switch, 9> switches_{{{GL_DEPTH_TEST, true},
                                     {GL_DEPTH_CLAMP, true},
                                     {GL_MULTISAMPLE, true},
                                     {GL_CULL_FACE, false},
                                     {GL_POLYGON_OFFSET_FILL, false},
                                     {GL_RASTERIZER_DISCARD, false},
                                     {GL_SAMPLE_ALPHA_TO_COVERAGE, false},
                                     {GL_SAMPLE_COVERAGE, false},
                                     {GL_SAMPLE_MASK, false}}};
    int framebuffer_;
    std::array<float, 4> viewport_;
    std::array<double, 2> depth_range_{0, 1};
    bool scissor_test_ = false;
    int depth_function_ = GL_LESS;
    int depth_mask_ = 1;
    int polygon_mode_ = GL_FILL;
    int clip_origin_ = GL_LOWER_LEFT;
    int clip_depth_ = GL_ZERO_TO_ONE;
};

/// Keeps what `filter` changes on texture unit 0.
class SavedBindings {
public:
    explicit SavedBindings(const Gl& gl);
    ~SavedBindings();
    SavedBindings(const SavedBindings&) = delete;
    SavedBindings& operator=(const SavedBindings&) = delete;

private:
    const Gl& gl_;
    int program_;
    int array_texture_ = 0;
    int multisample_texture_ = 0;
    int sampler_ = 0;
    std::array<int, 6> image_{};  // The arguments of glBindImageTexture.
};

}  // namespace gnomon::shadows
