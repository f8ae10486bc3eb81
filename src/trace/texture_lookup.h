// Material textures on the CPU: the full-size image, filtered and wrapped as OpenGL would.
#pragma once

#include <cstdint>

#include "scene/model/material.h"
#include "scene/model/mesh.h"

namespace gnomon {

/// From the UV set that the texture uses, with its transform applied.
vec2 texture_uv(const TextureUse& texture, const Mesh& mesh, uint32_t triangle, const vec2& barycentric);

// These need a texture that has an image.
float texture_alpha(const TextureUse& texture, const vec2& uv);
vec3 texture_color(const TextureUse& texture, const vec2& uv);  // Decoded from sRGB; the nearest texel.

/// The share of light that a point stops, by one of the material's rules.
float opacity_at(const ShadowOpacity& rule, const Material& material, const Mesh& mesh, uint32_t triangle,
                 const vec2& barycentric);

/// The material's factors times its textures and the vertex colours.
vec3 base_color_at(const Material& material, const Mesh& mesh, uint32_t triangle, const vec2& barycentric);
vec3 emission_at(const Material& material, const Mesh& mesh, uint32_t triangle, const vec2& barycentric);

/// What one point of a glass surface does to light. In a cut-out's hole it does nothing.
struct GlassPoint {
    vec3 transmittance{1};
    float stop_chance = 0;  // That a ray of RayKind::light ends here. Such a ray scales what it finds:
    float albedo_weight = 0;
    float emission_weight = 0;
};

GlassPoint glass_at(const Material& material, const Mesh& mesh, uint32_t triangle, const vec2& barycentric);

}  // namespace gnomon
