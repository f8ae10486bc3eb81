#include "render/scene/gpu_materials.h"

#include <array>
#include <set>

#include "core/alpha_mipmaps.h"
#include "render/uniforms.h"
#include "scene/model/model.h"

namespace gnomon {
namespace {

/// 256 bytes is the largest alignment that OpenGL may demand of a uniform block's offset.
struct alignas(256) MaterialBlock {
    glsl::MaterialUniforms uniforms;
};

/// By texture unit.
std::array<const TextureUse*, glsl::material_texture_count> textures_of(const Material& material) {
    return {&material.base_color_texture, &material.emission_texture, &material.metallic_roughness_texture,
            &material.normal_texture, &material.transmission_texture};
}

glsl::TextureUniforms uniforms_of(const TextureUse& use) {
    const auto row = [&use](int axis) {
        const vec2 factors(use.uv_transform[0][axis], use.uv_transform[1][axis]);
        return use.second_uv_set ? vec4(vec2(0), factors) : vec4(factors, vec2(0));
    };
    return {.u_row = row(0), .v_row = row(1), .offset = use.uv_transform[2]};
}

glsl::MaterialUniforms uniforms_of(const Material& material) {
    const ShadowOpacity shadow = drawn_opacity(material);
    glsl::MaterialUniforms uniforms{.base_color = material.base_color,
                                    .emission = material.emission,
                                    .metallic = material.metallic,
                                    .specular_color = material.specular_color,
                                    .specular = material.specular,
                                    .roughness = material.roughness,
                                    .normal_scale = material.normal_scale,
                                    .shadow_cutoff = shadow.cutoff,
                                    .shadow_opacity = shadow.opacity,
                                    .transmission = material.transmission,
                                    .shadow_follows_alpha = shadow.follows_alpha ? 1 : 0,
                                    .seen_cutoff = shadow.as_cut_out().cutoff,
                                    .clearcoat = material.clearcoat,
                                    .clearcoat_roughness = material.clearcoat_roughness};
    for (int unit = 0; const TextureUse* use : textures_of(material)) uniforms.textures[unit++] = uniforms_of(*use);
    return uniforms;
}

std::vector<bool> find_screens(const Scene& scene) {
    std::vector<bool> screens(scene.materials.size());
    std::vector<bool> is_seen(scene.meshes.size());
    for (const auto* instances : {&scene.static_instances, &scene.dynamic_instances}) {
        for (const MeshInstance& instance : *instances) {
            const Material& material = scene.materials[instance.material];
            if (is_seen[instance.mesh] || material.alpha_mode != AlphaMode::mask || !material.alpha_is_textured)
                continue;
            is_seen[instance.mesh] = true;
            const TextureUse& use = material.base_color_texture;
            const Mesh& mesh = scene.meshes[instance.mesh].primitive->mesh;
            Bounds extent;
            for (const vec2& uv : use.second_uv_set ? mesh.second_uvs : mesh.uvs)
                extent.add({use.uv_transform * vec3(uv, 1), 0});
            constexpr float fewest_repeats = 3;
            if (std::max(extent.size().x, extent.size().y) > fewest_repeats && !material.is_glass())
                screens[instance.material] = true;
        }
    }
    return screens;
}

GLenum gl_wrap(Wrap wrap) {
    if (wrap == Wrap::repeat) return GL_REPEAT;
    return wrap == Wrap::clamp ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT;
}

}  // namespace

void GpuMaterials::upload(const Scene& scene) {
    const std::vector<Material>& materials = scene.materials;
    screens_ = find_screens(scene);
    // Moving a model makes a new scene with the same images. The old materials keep their addresses from being reused.
    std::set<const Image<Rgba8>*> images;
    for (const Material& material : materials) {
        for (const TextureUse* use : textures_of(material)) images.insert(use->image.get());
    }
    std::erase_if(textures_, [&](const auto& entry) { return !images.contains(std::get<0>(entry.first)); });
    materials_ = materials;
    std::vector<MaterialBlock> blocks;
    blocks.reserve(materials.size());
    for (const Material& material : materials) blocks.push_back({uniforms_of(material)});
    for (MaterialBlock& block : blocks) block.uniforms.scene_corner = scene.bounds.min;
    blocks_.upload(blocks);
}

void GpuMaterials::bind(int index, int anisotropy) {
    bind_block(index);
    for (int unit = 0; const TextureUse* use : textures_of(materials_[index]))
        bind_texture(materials_[index], *use, unit++, anisotropy, true);
}

void GpuMaterials::bind_for_alpha_test(int index, bool mipmaps) {
    bind_block(index);
    // For vertex alpha alone.
    static const TextureUse white{std::make_shared<const Image<Rgba8>>(ivec2(1), Rgba8(255))};
    const TextureUse& own = materials_[index].base_color_texture;
    bind_texture(materials_[index], own.image ? own : white, glsl::base_color_unit, 1, mipmaps);
}

void GpuMaterials::bind_block(int index) const {
    glBindBufferRange(GL_UNIFORM_BUFFER, glsl::material_block, blocks_.id(),
                      static_cast<GLintptr>(index * sizeof(MaterialBlock)), sizeof(MaterialBlock));
}

void GpuMaterials::bind_texture(const Material& material, const TextureUse& use, int unit, int anisotropy,
                                bool mipmaps) {
    if (!use.image) return;
    const GLenum format = unit == glsl::base_color_unit || unit == glsl::emission_unit ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    const bool has_holes =
        unit == glsl::base_color_unit && material.alpha_is_textured && material.alpha_mode != AlphaMode::opaque;
    const float cutoff = has_holes ? shadow_opacity(material).cutoff : -1;
    gl::Texture& texture = textures_[{use.image.get(), format, cutoff}];
    if (texture.reshape({.format = format, .size = {use.image->size(), 1}, .mipmaps = true}, "a material's texture")) {
        texture.upload(use.image->pixels.data(), GL_UNSIGNED_BYTE);
        if (has_holes) {
            for (int level = 1; const Image<Rgba8>& mipmap : alpha_mipmaps(*use.image, cutoff))
                texture.upload_level(level++, GL_RGBA, GL_UNSIGNED_BYTE, mipmap.pixels.data());
        } else {
            glGenerateTextureMipmap(texture.id());
        }
    }
    const GLenum filter = use.nearest ? GL_NEAREST : GL_LINEAR;
    // With anisotropy, drivers may interpolate even where the sampler asks for the nearest texel.
    texture.bind(unit, {mipmaps ? GL_LINEAR_MIPMAP_LINEAR : filter, filter, gl_wrap(use.wrap_u), gl_wrap(use.wrap_v),
                        use.nearest ? 1 : anisotropy});
}

size_t GpuMaterials::bytes() const {
    size_t sum = blocks_.bytes();
    for (const auto& [key, texture] : textures_) sum += texture.bytes();
    return sum;
}

}  // namespace gnomon
