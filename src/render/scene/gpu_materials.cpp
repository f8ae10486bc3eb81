#include "render/scene/gpu_materials.h"

#include <array>

#include "render/uniforms.h"

namespace gnomon {
namespace {

/// OpenGL allows no stricter alignment for a block's offset.
struct alignas(256) MaterialBlock {
    glsl::MaterialUniforms uniforms;
};

/// By texture unit.
std::array<const TextureUse*, 4> textures_of(const Material& material) {
    return {&material.base_color_texture, &material.emission_texture, &material.metallic_roughness_texture,
            &material.normal_texture};
}

glsl::TextureUniforms uniforms_of(const TextureUse& use) {
    const auto row = [&use](int axis) {
        const vec2 factors(use.uv_transform[0][axis], use.uv_transform[1][axis]);
        return use.second_uv_set ? vec4(vec2(0), factors) : vec4(factors, vec2(0));
    };
    return {.u_row = row(0), .v_row = row(1), .offset = use.uv_transform[2]};
}

glsl::MaterialUniforms uniforms_of(const Material& material) {
    const ShadowOpacity shadow = shadow_opacity(material);
    glsl::MaterialUniforms uniforms{.base_color = material.base_color,
                                    .emission = material.emission,
                                    .metallic = material.metallic,
                                    .roughness = material.roughness,
                                    .specular = material.specular,
                                    .normal_scale = material.normal_scale,
                                    .shadow_cutoff = shadow.cutoff,
                                    .shadow_opacity = shadow.opacity};
    for (int unit = 0; const TextureUse* use : textures_of(material)) uniforms.textures[unit++] = uniforms_of(*use);
    return uniforms;
}

GLenum gl_wrap(Wrap wrap) {
    if (wrap == Wrap::repeat) return GL_REPEAT;
    return wrap == Wrap::clamp ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT;
}

}  // namespace

void GpuMaterials::upload(const std::vector<Material>& materials) {
    textures_.clear();
    materials_ = materials;
    std::vector<MaterialBlock> blocks;
    blocks.reserve(materials.size());
    for (const Material& material : materials) blocks.push_back({uniforms_of(material)});
    blocks_.upload(blocks);
}

void GpuMaterials::bind(int index, gl::Samplers& samplers, int anisotropy) {
    bind_block(index);
    for (int unit = 0; const TextureUse* use : textures_of(materials_[index]))
        bind_texture(*use, unit++, samplers, anisotropy);
}

void GpuMaterials::bind_cut_out(int index, gl::Samplers& samplers) {
    bind_block(index);
    bind_texture(materials_[index].base_color_texture, glsl::base_color_unit, samplers, 1);
}

void GpuMaterials::bind_block(int index) const {
    glBindBufferRange(GL_UNIFORM_BUFFER, glsl::material_block, blocks_.id(),
                      static_cast<GLintptr>(index * sizeof(MaterialBlock)), sizeof(MaterialBlock));
}

void GpuMaterials::bind_texture(const TextureUse& use, int unit, gl::Samplers& samplers, int anisotropy) {
    if (!use.image) return;
    const bool is_color = unit == glsl::base_color_unit || unit == glsl::emission_unit;
    const GLenum format = is_color ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    gl::Texture& texture = textures_[{use.image.get(), format}];
    if (texture.reshape({.format = format, .size = {use.image->size(), 1}, .mipmaps = true}, "material texture")) {
        texture.upload(use.image->pixels.data(), GL_UNSIGNED_BYTE);
        glGenerateTextureMipmap(texture.id());
    }
    const GLenum magnify = use.nearest ? GL_NEAREST : GL_LINEAR;
    // Anisotropy lets drivers interpolate even where the sampler says not to.
    texture.bind(unit, samplers.get({GL_LINEAR_MIPMAP_LINEAR, magnify, gl_wrap(use.wrap_u), gl_wrap(use.wrap_v),
                                     use.nearest ? 1 : anisotropy}));
}

size_t GpuMaterials::bytes() const {
    size_t sum = blocks_.bytes();
    for (const auto& [key, texture] : textures_) sum += texture.bytes();
    return sum;
}

}  // namespace gnomon
