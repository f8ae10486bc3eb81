#include "gl/objects.h"

#include <algorithm>
#include <bit>

#include "gl/device.h"
#include "gl/work.h"

namespace gnomon::gl {
namespace {

thread_local std::vector<std::pair<SamplerState, GLuint>> samplers;

size_t bytes_per_texel(GLenum format) {
    switch (format) {
        case GL_R8:
            return 1;
        case GL_DEPTH_COMPONENT16:
            return 2;
        case GL_RGBA16:
        case GL_RGBA16F:
        case GL_RG32F:
            return 8;
        case GL_RGBA32F:
        case GL_RGBA32I:
        case GL_RGBA32UI:
            return 16;
        default:
            return 4;
    }
}

void allocate(GLuint id, GLenum target, const TextureShape& shape, int levels) {
    const ivec3 size = shape.size;
    if (target == GL_TEXTURE_2D) {
        glTextureStorage2D(id, levels, shape.format, size.x, size.y);
    } else if (target == GL_TEXTURE_2D_MULTISAMPLE) {
        glTextureStorage2DMultisample(id, shape.samples, shape.format, size.x, size.y, GL_TRUE);
    } else if (target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
        glTextureStorage3DMultisample(id, shape.samples, shape.format, size.x, size.y, size.z, GL_TRUE);
    } else {
        glTextureStorage3D(id, levels, shape.format, size.x, size.y, size.z);
    }
}

}  // namespace

size_t bytes_of(const TextureShape& shape) {
    const size_t top = bytes_per_texel(shape.format) * shape.size.x * shape.size.y * shape.size.z * shape.samples;
    return shape.mipmaps ? top * 4 / 3 : top;
}

Handle::Handle(GLenum kind, GLuint id, std::string_view label) : kind_(kind), id_(id) {
    constexpr size_t longest_label = 255;
    glObjectLabel(kind, id, static_cast<GLsizei>(std::min(label.size(), longest_label)), label.data());
}

Handle::~Handle() {
    if (id_ == 0) return;
    if (kind_ == GL_BUFFER) glDeleteBuffers(1, &id_);
    if (kind_ == GL_TEXTURE) glDeleteTextures(1, &id_);
    if (kind_ == GL_FRAMEBUFFER) glDeleteFramebuffers(1, &id_);
    if (kind_ == GL_VERTEX_ARRAY) glDeleteVertexArrays(1, &id_);
    if (kind_ == GL_SHADER) glDeleteShader(id_);
    if (kind_ == GL_PROGRAM) glDeleteProgram(id_);
}

Buffer::Buffer(std::string_view label) : label_(label) {
    GLuint id = 0;
    glCreateBuffers(1, &id);
    handle_ = Handle(GL_BUFFER, id, label);
}

void Buffer::upload_bytes(std::span<const std::byte> bytes, GLenum usage) {
    require_memory(bytes.size(), label_);
    bytes_ = bytes.size();
    glNamedBufferData(id(), static_cast<GLsizeiptr>(bytes_), bytes.data(), usage);
}

void Buffer::read_bytes(std::span<std::byte> bytes) const {
    ++work().read_backs;
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    // A buffer that is read directly lives in the CPU's memory, where a GPU's atomics are slow.
    const auto size = static_cast<GLsizeiptr>(bytes.size());
    const Buffer staging(label_);
    glNamedBufferData(staging.id(), size, nullptr, GL_STREAM_READ);
    glCopyNamedBufferSubData(id(), staging.id(), 0, 0, size);
    glGetNamedBufferSubData(staging.id(), 0, size, bytes.data());
}

bool Texture::reshape(const TextureShape& shape, std::string_view label) {
    if (handle_ && shape == shape_) return false;
    const int most_layers = shape.target == GL_TEXTURE_2D_ARRAY ? device().max_array_layers : shape.size.z;
    if (std::max(shape.size.x, shape.size.y) > device().max_texture_size || shape.size.z > most_layers) {
        fail("{}: {}x{}x{} is more than the driver allows ({} a side)", label, shape.size.x, shape.size.y, shape.size.z,
             device().max_texture_size);
    }
    framebuffers_.clear();
    handle_ = Handle();
    label_ = label;
    require_memory(bytes_of(shape), label);
    shape_ = shape;
    GLuint id = 0;
    glCreateTextures(target(), 1, &id);
    Handle texture(GL_TEXTURE, id, label);
    allocate(id, target(), shape, levels());
    check_errors(label);
    if (shape.format == GL_R32UI || shape.format == GL_RGBA32UI || shape.format == GL_RGBA32I) {
        // With the default filters an integer texture is incomplete, and so unusable as an image (GL 4.5, 8.17, 8.26).
        glTextureParameteri(id, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTextureParameteri(id, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    handle_ = std::move(texture);
    return true;
}

void Texture::upload(const void* pixels, GLenum type, int layer) const {
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    const GLenum layout = type == GL_INT ? GL_RGBA_INTEGER : GL_RGBA;
    if (shape_.target == GL_TEXTURE_2D) {
        glTextureSubImage2D(id(), 0, 0, 0, shape_.size.x, shape_.size.y, layout, type, pixels);
    } else {
        glTextureSubImage3D(id(), 0, 0, 0, layer, shape_.size.x, shape_.size.y, 1, layout, type, pixels);
    }
}

void Texture::upload_level(int level, GLenum layout, GLenum type, const void* pixels) const {
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    const ivec2 size = glm::max(ivec2(shape_.size) >> level, 1);
    if (shape_.target == GL_TEXTURE_2D) {
        glTextureSubImage2D(id(), level, 0, 0, size.x, size.y, layout, type, pixels);
    } else {
        glTextureSubImage3D(id(), level, 0, 0, 0, size.x, size.y, shape_.size.z, layout, type, pixels);
    }
}

GLuint Texture::framebuffer(int layer) const {
    const bool is_depth = shape_.format == GL_DEPTH_COMPONENT16 || shape_.format == GL_DEPTH_COMPONENT32F;
    const GLenum point = is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    Handle& made = framebuffers_[layer];
    if (!made) made = make_framebuffer({{point, this, layer}}, label_);
    return made.id();
}

void Texture::bind(int unit, const SamplerState& sampling) const {
    const GLuint name = id();
    glBindTextures(unit, 1, &name);  // Some of Intel's Windows drivers refuse a name of 0 in glBindTextureUnit.
    glBindSampler(unit, sampler_for(sampling));
}

void Texture::bind_as_image(int unit, GLenum access) const {
    glBindImageTexture(unit, id(), 0, shape_.target == GL_TEXTURE_2D ? GL_FALSE : GL_TRUE, 0, access, shape_.format);
}

GLenum Texture::target() const {
    if (shape_.samples == 1) return shape_.target;
    return shape_.target == GL_TEXTURE_2D ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
}

int Texture::levels() const {
    return shape_.mipmaps ? static_cast<int>(std::bit_width<unsigned>(std::max(shape_.size.x, shape_.size.y))) : 1;
}

size_t Texture::bytes() const {
    return handle_ ? bytes_of(shape_) : 0;
}

void set_display_sampling(const Texture& texture) {
    glTextureParameteri(texture.id(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTextureParameteri(texture.id(), axis, GL_CLAMP_TO_EDGE);
}

void forget_samplers() {
    samplers.clear();
}

GLuint sampler_for(const SamplerState& state) {
    for (const auto& [known, sampler] : samplers) {
        if (known == state) return sampler;
    }
    GLuint id = 0;
    glCreateSamplers(1, &id);
    samplers.emplace_back(state, id);
    glSamplerParameteri(id, GL_TEXTURE_MIN_FILTER, static_cast<GLint>(state.minify));
    glSamplerParameteri(id, GL_TEXTURE_MAG_FILTER, static_cast<GLint>(state.magnify));
    glSamplerParameteri(id, GL_TEXTURE_WRAP_S, static_cast<GLint>(state.wrap_u));
    glSamplerParameteri(id, GL_TEXTURE_WRAP_T, static_cast<GLint>(state.wrap_v));
    glSamplerParameteri(id, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    if (state.compare_depth) glSamplerParameteri(id, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    const float anisotropy = std::min(static_cast<float>(state.anisotropy), device().max_anisotropy);
    if (anisotropy > 1) glSamplerParameterf(id, GL_TEXTURE_MAX_ANISOTROPY, anisotropy);
    return id;
}

Handle make_framebuffer(std::initializer_list<Attachment> attachments, std::string_view label) {
    GLuint id = 0;
    glCreateFramebuffers(1, &id);
    Handle framebuffer(GL_FRAMEBUFFER, id, label);
    std::vector<GLenum> colors;
    for (const Attachment& attachment : attachments) {
        if (attachment.texture->shape().target == GL_TEXTURE_2D) {
            glNamedFramebufferTexture(id, attachment.point, attachment.texture->id(), 0);
        } else {
            glNamedFramebufferTextureLayer(id, attachment.point, attachment.texture->id(), 0, attachment.layer);
        }
        if (attachment.point != GL_DEPTH_ATTACHMENT) colors.push_back(attachment.point);
    }
    if (colors.empty()) colors.push_back(GL_NONE);
    glNamedFramebufferDrawBuffers(id, static_cast<GLsizei>(colors.size()), colors.data());
    glNamedFramebufferReadBuffer(id, colors.front());
    if (glCheckNamedFramebufferStatus(id, GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        check_errors(label);
        fail("{}: the driver cannot draw into this combination of formats and samples", label);
    }
    return framebuffer;
}

Handle make_vertex_array(std::string_view label) {
    GLuint id = 0;
    glCreateVertexArrays(1, &id);
    return {GL_VERTEX_ARRAY, id, label};
}

}  // namespace gnomon::gl
