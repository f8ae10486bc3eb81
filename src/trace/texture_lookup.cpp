#include "trace/texture_lookup.h"

#include <algorithm>
#include <array>

#include "trace/surface_point.h"

namespace gnomon {
namespace {

int wrapped(int index, int size, Wrap wrap) {
    if (index >= 0 && index < size) return index;
    if (wrap == Wrap::clamp) return std::clamp(index, 0, size - 1);
    const int period = wrap == Wrap::mirror ? 2 * size : size;
    const int rest = (index % period + period) % period;
    return rest < size ? rest : period - 1 - rest;
}

const Rgba8& texel(const TextureUse& texture, int x, int y) {
    const Image<Rgba8>& image = *texture.image;
    return image.at(wrapped(x, image.width, texture.wrap_u), wrapped(y, image.height, texture.wrap_v));
}

/// In texels, and within the range of int whatever the UVs are.
vec2 texel_position(const TextureUse& texture, const vec2& uv) {
    const vec2 position = uv * vec2(texture.image->size());
    constexpr float max_position = 1e9F;  // Safely under 2^31.
    return std::abs(position.x) + std::abs(position.y) < max_position ? position : vec2(0);
}

const Rgba8& nearest_texel(const TextureUse& texture, const vec2& uv) {
    const ivec2 cell(glm::floor(texel_position(texture, uv)));
    return texel(texture, cell.x, cell.y);
}

const std::array<float, 256> linear_from_byte = []() noexcept {
    std::array<float, 256> table{};
    for (size_t byte = 0; byte < table.size(); ++byte) table[byte] = linear_from_srgb(static_cast<float>(byte) / 255);
    return table;
}();

vec3 color_of(const Rgba8& bytes) {
    return {linear_from_byte[bytes.r], linear_from_byte[bytes.g], linear_from_byte[bytes.b]};
}

/// `decode` turns a texel into a number or a vector.
template <typename Decode>
auto filtered(const TextureUse& texture, const vec2& uv, const Decode& decode) {
    if (texture.nearest) return decode(nearest_texel(texture, uv));
    const vec2 position = texel_position(texture, uv) - 0.5F;
    const ivec2 cell(glm::floor(position));
    const vec2 share = position - vec2(cell);
    const Image<Rgba8>& image = *texture.image;
    const int left = wrapped(cell.x, image.width, texture.wrap_u);
    const int right = wrapped(cell.x + 1, image.width, texture.wrap_u);
    const auto row = [&](int y) {
        const Rgba8* texels = &image.at(0, wrapped(y, image.height, texture.wrap_v));
        return glm::mix(decode(texels[left]), decode(texels[right]), share.x);
    };
    return glm::mix(row(cell.y), row(cell.y + 1), share.y);
}

vec3 color_or_white(const TextureUse& texture, const Mesh& mesh, uint32_t triangle, const vec2& barycentric) {
    return texture.image ? texture_color(texture, texture_uv(texture, mesh, triangle, barycentric)) : vec3(1);
}

}  // namespace

vec2 texture_uv(const TextureUse& texture, const Mesh& mesh, uint32_t triangle, const vec2& barycentric) {
    const std::vector<vec2>& uvs = texture.second_uv_set ? mesh.second_uvs : mesh.uvs;
    const vec2 uv = uvs.empty() ? vec2(0) : interpolate(uvs, mesh.triangles[triangle], barycentric);
    return texture.uv_transform * vec3(uv, 1);
}

float texture_alpha(const TextureUse& texture, const vec2& uv) {
    return filtered(texture, uv, [](const Rgba8& bytes) { return static_cast<float>(bytes.a); }) / 255;
}

vec3 texture_color(const TextureUse& texture, const vec2& uv) {
    return color_of(nearest_texel(texture, uv));
}

float opacity_at(const ShadowOpacity& rule, const Material& material, const Mesh& mesh, uint32_t triangle,
                 const vec2& barycentric) {
    if (!rule.reads_alpha()) return rule.opacity;
    const TextureUse& texture = material.base_color_texture;
    float alpha = texture.image ? texture_alpha(texture, texture_uv(texture, mesh, triangle, barycentric)) : 1;
    if (!mesh.colors.empty()) alpha *= interpolate(mesh.colors, mesh.triangles[triangle], barycentric).a;
    return rule.at(alpha);
}

vec3 base_color_at(const Material& material, const Mesh& mesh, uint32_t triangle, const vec2& barycentric) {
    const vec3 color =
        vec3(material.base_color) * color_or_white(material.base_color_texture, mesh, triangle, barycentric);
    return mesh.colors.empty() ? color : color * vec3(interpolate(mesh.colors, mesh.triangles[triangle], barycentric));
}

vec3 emission_at(const Material& material, const Mesh& mesh, uint32_t triangle, const vec2& barycentric) {
    if (material.emission == vec3(0)) return vec3(0);
    return material.emission * color_or_white(material.emission_texture, mesh, triangle, barycentric);
}

GlassPoint glass_at(const Material& material, const Mesh& mesh, uint32_t triangle, const vec2& barycentric) {
    const float alpha = opacity_at(shadow_opacity(material), material, mesh, triangle, barycentric);
    if (alpha <= 0) return {};
    vec3 color(material.base_color);
    if (const TextureUse& use = material.base_color_texture; use.image)
        color *= filtered(use, texture_uv(use, mesh, triangle, barycentric), color_of);
    if (!mesh.colors.empty()) color *= vec3(interpolate(mesh.colors, mesh.triangles[triangle], barycentric));
    float transmission = material.transmission;
    if (const TextureUse& use = material.transmission_texture; use.image) {
        const auto red = [](const Rgba8& bytes) { return static_cast<float>(bytes.r) / 255; };
        transmission *= filtered(use, texture_uv(use, mesh, triangle, barycentric), red);
    }

    GlassPoint point{1 - alpha + alpha * transmission * glm::clamp(color, 0.0F, 1.0F)};
    const float scattered = alpha * (1 - transmission);
    // Clear glass that glows must still be found by some rays.
    point.stop_chance = std::max(scattered, material.emission != vec3(0) ? alpha / 2 : 0);
    if (point.stop_chance > 0) {
        point.albedo_weight = scattered / point.stop_chance;
        point.emission_weight = alpha / point.stop_chance;
    }
    return point;
}

}  // namespace gnomon
