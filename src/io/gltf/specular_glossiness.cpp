#include "io/gltf/specular_glossiness.h"

#include <algorithm>
#include <array>

#include "core/format.h"

namespace gnomon::gltf {
namespace {

constexpr float dielectric_reflectance = 0.04F;

struct MetallicColor {
    vec3 base{0};
    float metallic = 0;
};

float largest_channel(const vec3& color) {
    return std::max({color.r, color.g, color.b});
}

/// Solves both models for equal diffuse and specular luminance, which gives a quadratic in the metalness. This is the
/// conversion that Khronos publishes with the extension.
MetallicColor metallic_color(const vec3& diffuse, const vec3& specular) {
    constexpr float r = dielectric_reflectance;
    constexpr float tiny = 1e-6F;  // Avoids a division by zero.
    const vec3 scattered = diffuse * (1 - largest_channel(specular)) / (1 - r);
    const float b = luminance(scattered) + luminance(specular) - 2 * r;
    const float c = r - luminance(specular);
    const float metallic = c >= 0 ? 0 : std::min((std::sqrt(b * b - 4 * r * c) - b) / (2 * r), 1.0F);
    const vec3 from_diffuse = scattered / std::max(1 - metallic, tiny);
    const vec3 from_specular = (specular - r * (1 - metallic)) / std::max(metallic, tiny);
    return {glm::clamp(glm::mix(from_diffuse, from_specular, metallic * metallic), 0.0F, 1.0F), metallic};
}

vec3 linear_color(Rgba8 texel) {
    static const std::array<float, 256> table = [] {
        std::array<float, 256> values{};
        for (size_t byte = 0; byte < values.size(); ++byte) values[byte] = linear_from_srgb(byte / 255.0F);
        return values;
    }();
    return {table[texel.r], table[texel.g], table[texel.b]};
}

bool are_mapped_alike(const TextureUse& first, const TextureUse& second) {
    return first.second_uv_set == second.second_uv_set && first.uv_transform == second.uv_transform;
}

}  // namespace

void convert_to_metallic_roughness(Material& material, const SpecularGlossiness& glossy, TextureStore& textures) {
    const vec3 diffuse(material.base_color);
    TextureUse& color = material.base_color_texture;
    material.specular = std::min(largest_channel(glossy.specular) / dielectric_reflectance, 1.0F);
    material.specular_color = vec3(1);
    material.roughness = 1 - glossy.glossiness;
    if (!glossy.texture.image && largest_channel(glossy.specular) <= dielectric_reflectance) return;
    if (!glossy.texture.image && !color.image) {
        const auto [base, metallic] = metallic_color(diffuse, glossy.specular);
        material.base_color = {base, material.base_color.a};
        material.metallic = metallic;
        return;
    }

    // Textures that lie differently on the surface cannot be combined. The diffuse one then stays as it is.
    const bool combines = !color.image || !glossy.texture.image || are_mapped_alike(color, glossy.texture);
    const Texture diffuse_image = combines ? color.image : nullptr;
    const std::string factors = fmt::format("{} {} {} {} {} {} {}", diffuse.r, diffuse.g, diffuse.b, glossy.specular.r,
                                            glossy.specular.g, glossy.specular.b, glossy.glossiness);
    const auto solve = [&](Rgba8 first, Rgba8 second) {
        return metallic_color(diffuse * linear_color(first), glossy.specular * linear_color(second));
    };
    const auto finish_texel = [&](Rgba8 first, Rgba8 second) {
        const vec4 finish(1, 1 - glossy.glossiness * second.a / 255, solve(first, second).metallic, 1);
        return Rgba8(255.0F * finish + 0.5F);
    };
    const auto color_texel = [&](Rgba8 first, Rgba8 second) {
        const vec3 base = solve(first, second).base;
        const vec3 encoded(srgb_from_linear(base.r), srgb_from_linear(base.g), srgb_from_linear(base.b));
        return Rgba8(255.0F * encoded + 0.5F, first.a);
    };
    TextureUse& finish = material.metallic_roughness_texture = glossy.texture.image ? glossy.texture : color;
    finish.image = textures.combine("finish " + factors, diffuse_image, glossy.texture.image, finish_texel);
    material.metallic = material.roughness = 1;
    if (!combines) return;
    if (!color.image) color = glossy.texture;
    color.image = textures.combine("color " + factors, diffuse_image, glossy.texture.image, color_texel);
    material.base_color = {vec3(1), material.base_color.a};
}

}  // namespace gnomon::gltf
