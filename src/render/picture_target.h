#pragma once

#include "core/image.h"
#include "gl/objects.h"

namespace gnomon {

/// The colour and depth that a frame is drawn into, and the single-sampled picture that comes of them.
class PictureTarget {
public:
    /// `for_display`: 8-bit sRGB. Otherwise linear half floats.
    void reshape(ivec2 size, int samples, bool for_display);
    void resolve() const;

    GLuint framebuffer() const { return framebuffer_.id(); }
    GLuint depth_framebuffer() const { return depth_framebuffer_.id(); }
    const gl::Texture& depth() const { return depth_; }
    int samples() const { return depth_.shape().samples; }

    /// Sampling it gives the stored values, with no sRGB decoding.
    GLuint picture_texture() const { return raw_view_.id(); }
    Image<vec4> read() const;

    size_t bytes() const { return picture_.bytes() + multisampled_.bytes() + depth_.bytes(); }

private:
    gl::Texture picture_;
    gl::Texture multisampled_;
    gl::Texture depth_;
    gl::Handle raw_view_;
    gl::Handle framebuffer_;
    gl::Handle depth_framebuffer_;
    gl::Handle picture_framebuffer_;
};

}  // namespace gnomon
