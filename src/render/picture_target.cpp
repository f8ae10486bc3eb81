#include "render/picture_target.h"

#include <algorithm>

namespace gnomon {
namespace {

void show_opaque(const gl::Texture& texture) {
    gl::set_display_sampling(texture);
    glTextureParameteri(texture.id(), GL_TEXTURE_SWIZZLE_A, GL_ONE);
}

void blit(GLuint from, const gl::Texture& to) {
    const ivec2 size = to.shape().size;
    glBlitNamedFramebuffer(from, to.framebuffer(), 0, 0, size.x, size.y, 0, 0, size.x, size.y, GL_COLOR_BUFFER_BIT,
                           GL_NEAREST);
}

}  // namespace

bool PictureTarget::reshape(ivec2 size, int samples, bool for_display) {
    const GLenum format = for_display ? GL_SRGB8_ALPHA8 : GL_RGBA16F;
    const gl::TextureShape picture{.format = format, .size = {size, 1}};
    encoded_is_current_ = false;
    if (framebuffer_ && picture_.shape() == picture && this->samples() == samples) return false;

    *this = {};
    picture_.reshape(picture, "the picture");
    show_opaque(picture_);
    depth_.reshape({.format = GL_DEPTH_COMPONENT32F, .size = picture.size, .samples = samples}, "the picture's depth");
    if (samples > 1)
        multisampled_.reshape({.format = format, .size = picture.size, .samples = samples}, "the picture's samples");
    framebuffer_ = gl::make_framebuffer(
        {{GL_COLOR_ATTACHMENT0, samples > 1 ? &multisampled_ : &picture_}, {GL_DEPTH_ATTACHMENT, &depth_}}, "frame");
    return true;
}

GLuint PictureTarget::corner_framebuffer(bool with_lamps) {
    gl::TextureShape shape = depth_.shape();
    shape.format = with_lamps ? GL_RGBA8 : GL_R8;
    if (corners_.reshape(shape, "the picture's corners")) {
        corner_framebuffer_ =
            gl::make_framebuffer({{GL_COLOR_ATTACHMENT0, &corners_}, {GL_DEPTH_ATTACHMENT, &depth_}}, "corners");
    }
    return corner_framebuffer_.id();
}

void PictureTarget::resolve() const {
    gl::apply({.framebuffer = picture_.framebuffer(), .size = picture_.shape().size});
    blit(framebuffer(), picture_);
    glFlush();  // Without this, Zink in Mesa 26.2 can leave one frame's picture in place of the next.
}

void PictureTarget::fill_cracks(PassContext& context) const {
    gl::apply({.framebuffer = picture_.framebuffer(), .size = picture_.shape().size});
    glTextureParameteri(picture_.id(), GL_TEXTURE_SWIZZLE_A, GL_ALPHA);
    picture_.bind(glsl::picture_unit);
    glTextureBarrier();
    context.draw_whole_picture("forward/fill_cracks.frag");
    glBindTextures(glsl::picture_unit, 1, nullptr);
    show_opaque(picture_);
}

// A texture view would save the copy, but AMD's and Intel's Windows drivers ignore a view's own format.
GLuint PictureTarget::picture_texture() {
    if (picture_.shape().format != GL_SRGB8_ALPHA8) return picture_.id();
    if (encoded_.reshape({.size = picture_.shape().size}, "the picture for display")) show_opaque(encoded_);
    if (!std::exchange(encoded_is_current_, true)) {
        gl::reset_raster_state();  // With GL_FRAMEBUFFER_SRGB off, a blit copies the bytes (GL 4.5, 18.3.1).
        blit(picture_.framebuffer(), encoded_);
    }
    return encoded_.id();
}

Image<vec4> PictureTarget::read() const {
    Image<vec4> image(picture_.shape().size);
    // In bands, since a call's byte count is a 32-bit number. The call does not decode sRGB.
    constexpr int band = 1024;
    for (int y = 0; y < image.height; y += band) {
        const int rows = std::min(band, image.height - y);
        glGetTextureSubImage(picture_.id(), 0, 0, y, 0, image.width, rows, 1, GL_RGBA, GL_FLOAT,
                             static_cast<GLsizei>(sizeof(vec4) * image.width * rows), &image.at(0, y));
    }
    for (int y = 0; y < image.height / 2; ++y) {
        std::swap_ranges(&image.at(0, y), &image.at(0, y) + image.width, &image.at(0, image.height - 1 - y));
    }
    for (vec4& pixel : image.pixels) pixel.a = 1;
    return image;
}

}  // namespace gnomon
