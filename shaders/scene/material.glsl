#include "common/uniforms.glsl"

layout(std140, binding = material_block) uniform MaterialBlock { MaterialUniforms material; };
layout(binding = base_color_unit) uniform sampler2D base_color_texture;
layout(binding = transmission_unit) uniform sampler2D transmission_texture;

const float opaque_alpha = 0.99;  // Filtering and 8 bits keep opaque texels from being exactly 1.

// ShadowOpacity::at in src/scene/model/material.h.
float opacity_at(float alpha) {
    if (alpha < material.shadow_cutoff) return 0.0;
    return material.shadow_opacity * (material.shadow_follows_alpha != 0 ? alpha : 1.0);
}

// `uvs` holds the first and the second set.
vec2 texture_uv(int unit, vec4 uvs) {
    TextureUniforms use = material.textures[unit];
    return vec2(dot(use.u_row, uvs), dot(use.v_row, uvs)) + use.offset;
}
