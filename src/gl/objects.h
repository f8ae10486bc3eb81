// Move-only owners of OpenGL objects, built on direct state access. Each object has a label for debuggers.
#pragma once

#include <glad/gl.h>

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/math.h"

namespace gnomon::gl {

class Handle {
public:
    Handle() = default;
    /// Takes over an object. `kind` is its KHR_debug namespace, such as GL_TEXTURE.
    Handle(GLenum kind, GLuint id, std::string_view label);
    ~Handle();
    Handle(Handle&& other) noexcept : kind_(other.kind_), id_(std::exchange(other.id_, 0)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(kind_, other.kind_);
        std::swap(id_, other.id_);
        return *this;
    }

    GLuint id() const { return id_; }
    explicit operator bool() const { return id_ != 0; }

private:
    GLenum kind_ = 0;
    GLuint id_ = 0;
};

class Buffer {
public:
    explicit Buffer(std::string_view label);

    /// Orphans the old storage, so it does not wait for the draws that still read it.
    void upload_bytes(std::span<const std::byte> bytes, GLenum usage = GL_DYNAMIC_DRAW);
    template <typename T>
    void upload(const std::vector<T>& values, GLenum usage = GL_DYNAMIC_DRAW) {
        upload_bytes(std::as_bytes(std::span(values)), usage);
    }
    template <typename T>
    void upload_one(const T& value) {
        upload_bytes(std::as_bytes(std::span(&value, 1)));
    }

    /// Both upload, and bind the buffer to a shader's block.
    template <typename T>
    void set_uniform_block(int binding, const T& value) {
        upload_one(value);
        bind(GL_UNIFORM_BUFFER, binding);
    }
    template <typename T>
    void set_storage_block(int binding, const std::vector<T>& values, GLenum usage = GL_DYNAMIC_DRAW) {
        upload(values, usage);
        bind(GL_SHADER_STORAGE_BUFFER, binding);
    }

    /// Overwrites some values in the present storage, from index `first` on.
    template <typename T>
    void write(size_t first, const std::vector<T>& values) const {
        glNamedBufferSubData(id(), static_cast<GLintptr>(first * sizeof(T)),
                             static_cast<GLsizeiptr>(values.size() * sizeof(T)), values.data());
    }

    /// Waits for the shaders that write it, and copies all of it.
    template <typename T>
    void read(std::vector<T>& values) const {
        read_bytes(std::as_writable_bytes(std::span(values)));
    }

    void bind(GLenum target, int index) const { glBindBufferBase(target, index, id()); }
    GLuint id() const { return handle_.id(); }
    size_t bytes() const { return bytes_; }

private:
    void read_bytes(std::span<std::byte> bytes) const;

    Handle handle_;
    std::string label_;
    size_t bytes_ = 0;
};

struct SamplerState {
    GLenum minify = GL_LINEAR;
    GLenum magnify = GL_LINEAR;
    GLenum wrap_u = GL_CLAMP_TO_EDGE;
    GLenum wrap_v = GL_CLAMP_TO_EDGE;
    int anisotropy = 1;
    bool compare_depth = false;
    bool operator==(const SamplerState&) const = default;
};

inline constexpr SamplerState unfiltered{GL_NEAREST, GL_NEAREST};

/// Each state has one sampler object, which lasts as long as the thread's context.
GLuint sampler_for(const SamplerState& state);

/// Call when a thread gets a new context.
void forget_samplers();

struct TextureShape {
    GLenum target = GL_TEXTURE_2D;  // 2D, 2D_ARRAY or 3D; the first two turn multisampled with `samples`.
    GLenum format = GL_RGBA8;
    ivec3 size{0};
    int samples = 1;
    bool mipmaps = false;
    bool operator==(const TextureShape&) const = default;
};

size_t bytes_of(const TextureShape& shape);

class Texture {
public:
    /// Allocates new storage unless the texture has this shape already. Returns true if it did: the content is then
    /// undefined. Throws OutOfMemory.
    bool reshape(const TextureShape& shape, std::string_view label);

    /// Fills a layer or slice of the top level from RGBA pixels of the given component type.
    void upload(const void* pixels, GLenum type, int layer = 0) const;

    /// Fills all layers of one level.
    void upload_level(int level, GLenum layout, GLenum type, const void* pixels) const;

    void bind(int unit, const SamplerState& sampling = unfiltered) const;
    void bind_as_image(int unit, GLenum access) const;

    /// One that draws into a layer of this texture, and into nothing else.
    GLuint framebuffer(int layer = 0) const;

    GLuint id() const { return handle_.id(); }
    GLenum target() const;
    const TextureShape& shape() const { return shape_; }
    int levels() const;
    size_t bytes() const;

private:
    Handle handle_;
    TextureShape shape_;
    std::string label_;
    mutable std::map<int, Handle> framebuffers_;  // By layer; made when first asked for.
};

/// For a texture that the GUI shows with no sampler object. The default filter needs mipmaps (GL 4.5, 8.17).
void set_display_sampling(const Texture& texture);

struct Attachment {
    GLenum point = GL_COLOR_ATTACHMENT0;
    const Texture* texture = nullptr;
    int layer = 0;  // Of an array.
};

Handle make_framebuffer(std::initializer_list<Attachment> attachments, std::string_view label);
Handle make_vertex_array(std::string_view label);

}  // namespace gnomon::gl
