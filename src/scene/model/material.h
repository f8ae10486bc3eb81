#pragma once

#include <memory>
#include <string>

#include "core/image.h"

namespace gnomon {

enum class Wrap { repeat, clamp, mirror };

/// One texture slot of a material: an image, and how it is sampled.
struct TextureUse {
    std::shared_ptr<const Image<Rgba8>> image;  // Null: no texture. Materials share images.
    bool second_uv_set = false;
    glm::mat3x2 uv_transform{1};  // Applied to (u, v, 1).
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool nearest = false;  // Magnify without interpolation.
};

enum class AlphaMode { opaque, mask, blend };

/// glTF's metallic-roughness model. Factors are linear and multiply their textures.
struct Material {
    std::string name;
    vec4 base_color{0.8F, 0.8F, 0.8F, 1};
    vec3 emission{0};
    float metallic = 0;
    float roughness = 1;
    float specular = 0;      // Scales a dielectric's reflection. With `metallic` also 0 the surface is Lambertian.
    vec3 specular_color{1};  // Tints that reflection, less and less towards grazing angles. It may be over 1.
    float clearcoat = 0;     // The strength of a clear dielectric layer over the rest, as on a car.
    float clearcoat_roughness = 0;
    float normal_scale = 1;
    float transmission = 0;  // The share of the base colour that passes through, and is not scattered back.
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool alpha_is_textured = false;    // The base colour texture's alpha is not 1 everywhere.
    bool alpha_from_vertices = false;  // Nor is that of the vertex colours, in some mesh with this material.
    bool alpha_is_crisp = false;       // That texture's alpha is 0 or 1 but along the edges between them.
    bool is_unlit = false;             // Its file asks for no shading. It is drawn matte, unless it is a sky.
    bool double_sided = true;          // Drawn from behind too. Shadows are always cast from both sides.

    TextureUse base_color_texture;          // sRGB, with linear alpha; an MTL's map_d is merged into it.
    TextureUse emission_texture;            // sRGB.
    TextureUse metallic_roughness_texture;  // Roughness in green, metallic in blue.
    TextureUse normal_texture;              // Tangent space, green towards the image's top.
    TextureUse transmission_texture;        // In red.

    /// Glass casts no ordinary shadow, but multiplies the light by 1 - alpha + alpha * transmission * base colour.
    bool is_glass() const { return transmission > 0; }
    /// Whether it reflects enough of its surroundings for their shapes or colours to show.
    bool is_glossy() const {
        constexpr float matte_roughness = 0.75F;
        const bool may_be_smooth = roughness < matte_roughness || metallic_roughness_texture.image;
        return metallic > 0 || clearcoat > 0 || (specular > 0 && may_be_smooth);
    }
    bool is_blended() const { return alpha_mode == AlphaMode::blend || is_glass(); }
};

/// How a material blocks light or, if it is glass, tints it. Shadow maps, bakes and the ray-traced reference all use
/// this rule. `alpha` is the base colour texture's times the vertex colours'.
struct ShadowOpacity {
    float cutoff = 0;  // There is a hole where alpha is below it.
    float opacity = 1;
    bool follows_alpha = false;  // Alpha multiplies the opacity.

    float at(float alpha) const { return alpha < cutoff ? 0 : (follows_alpha ? alpha * opacity : opacity); }
    bool reads_alpha() const { return cutoff > 0 || follows_alpha; }
    bool is_translucent() const { return opacity < 1 || follows_alpha; }
    bool is_solid() const { return cutoff == 0 && !is_translucent(); }

    /// Such as a modelled shaft of light. The diagnostic views and the scores look through it.
    bool is_faint() const { return opacity < 0.1F; }

    /// For those who must call a point either surface or hole, as the camera of a diagnostic view must.
    ShadowOpacity as_cut_out() const {
        constexpr float half_opaque = 0.5F;
        return {follows_alpha ? half_opaque : cutoff, opacity};
    }
};

inline ShadowOpacity shadow_opacity(const Material& material) {
    const float alpha = material.base_color.a;
    const bool varies = material.alpha_is_textured || material.alpha_from_vertices;
    switch (material.alpha_mode) {
        case AlphaMode::mask:
            if (alpha < material.alpha_cutoff) return {0, 0};
            return {varies && alpha > 0 ? material.alpha_cutoff / alpha : 0, 1};
        case AlphaMode::blend:
            return {0, alpha, varies};
        default:
            return {};
    }
}

/// The rule as the shadow maps draw it. Blended foliage casts the same shadow as a cut-out, which is cheaper to draw.
inline ShadowOpacity drawn_opacity(const Material& material) {
    const ShadowOpacity exact = shadow_opacity(material);
    return material.alpha_is_crisp && !material.alpha_from_vertices ? exact.as_cut_out() : exact;
}

}  // namespace gnomon
