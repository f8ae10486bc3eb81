#include "render/picture_target.h"

#include <algorithm>

#include "gl/raster_state.h"

namespace gnomon {
namespace {

gl::Handle make_view(const gl::Texture& texture, GLenum format) {
    GLuint id = 0;
    glGenTextures(1, &id);  // A view needs a name that has no target yet.
    glTextureView(id, GL_TEXTURE_2D, texture.id(), format, 0, 1, 0, 1);
    glTextureParameteri(id, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureParameteri(id, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(id, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return {GL_TEXTURE, id, "picture as stored"};
}

}  // namespace

void PictureTarget::reshape(ivec2 size, int samples, bool for_display) {
    const GLenum format = for_display ? GL_SRGB8_ALPHA8 : GL_RGBA16F;
    const gl::TextureShape picture{.format = format, .size = {size, 1}};
    if (framebuffer_ && picture_.shape() == picture && this->samples() == samples) return;

    *this = {};
    picture_.reshape(picture, "picture");
    raw_view_ = make_view(picture_, for_display ? GL_RGBA8 : format);
    picture_framebuffer_ = gl::make_framebuffer({{GL_COLOR_ATTACHMENT0, &picture_}}, "picture");
    depth_.reshape({.format = GL_DEPTH_COMPONENT32F, .size = picture.size, .samples = samples}, "picture depth");
    depth_framebuffer_ = gl::make_framebuffer({{GL_DEPTH_ATTACHMENT, &depth_}}, "depth");
    if (samples > 1)
        multisampled_.reshape({.format = format, .size = picture.size, .samples = samples}, "picture samples");
    framebuffer_ = gl::make_framebuffer(
        {{GL_COLOR_ATTACHMENT0, samples > 1 ? &multisampled_ : &picture_}, {GL_DEPTH_ATTACHMENT, &depth_}}, "frame");
}

void PictureTarget::resolve() const {
    if (samples() == 1) return;
    const ivec2 size = picture_.shape().size;
    gl::apply({.framebuffer = picture_framebuffer_.id(), .size = size});
    glBlitNamedFramebuffer(framebuffer_.id(), picture_framebuffer_.id(), 0, 0, size.x, size.y, 0, 0, size.x, size.y,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

Image<vec4> PictureTarget::read() const {
    Image<vec4> image(picture_.shape().size);
    // In bands, since a call's byte count is a 32-bit number.
    constexpr int band = 1024;
    for (int y = 0; y < image.height; y += band) {
        const int rows = std::min(band, image.height - y);
        glGetTextureSubImage(raw_view_.id(), 0, 0, y, 0, image.width, rows, 1, GL_RGBA, GL_FLOAT,
                             static_cast<GLsizei>(sizeof(vec4) * image.width * rows), &image.at(0, y));
    }
    for (int y = 0; y < image.height / 2; ++y) {
        std::swap_ranges(&image.at(0, y), &image.at(0, y) + image.width, &image.at(0, image.height - 1 - y));
    }
    return image;
}

}  // namespace gnomon
