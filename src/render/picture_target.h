#pragma once

#include "core/image.h"
#include "render/pass_context.h"

namespace gnomon {

/// The colour and depth buffers of a frame, and the single-sampled picture that they resolve to.
class PictureTarget {
public:
    /// Call before each frame. `for_display` asks for 8-bit sRGB, and otherwise the picture is in linear half floats.
    /// Returns true if the buffers are new.
    bool reshape(ivec2 size, int samples, bool for_display);
    void resolve() const;  // With more than one sample.
    /// After that: see shaders/forward/fill_cracks.frag.
    void fill_cracks(PassContext& context) const;

    GLuint framebuffer() const { return framebuffer_.id(); }
    /// For the marking pass: the depth, with a bit for each light that a corner shuts out. Lamps need more bits.
    GLuint corner_framebuffer(bool with_lamps);
    const gl::Texture& corners() const { return corners_; }
    const gl::Texture& depth() const { return depth_; }
    int samples() const { return depth_.shape().samples; }

    /// Sampling it gives the stored values, with no sRGB decoding.
    GLuint picture_texture();
    Image<vec4> read() const;

    size_t bytes() const {
        return picture_.bytes() + multisampled_.bytes() + depth_.bytes() + encoded_.bytes() + corners_.bytes();
    }

private:
    gl::Texture picture_;
    gl::Texture multisampled_;
    gl::Texture depth_;
    gl::Texture corners_;
    gl::Handle corner_framebuffer_;
    gl::Texture encoded_;  // An sRGB picture's bytes, as plain RGBA8.
    bool encoded_is_current_ = false;
    gl::Handle framebuffer_;
};

}  // namespace gnomon
