#include "common/uniforms.glsl"

layout(std140, binding = material_block) uniform MaterialBlock { MaterialUniforms material; };
layout(binding = base_color_unit) uniform sampler2D base_color_texture;
layout(binding = transmission_unit) uniform sampler2D transmission_texture;

// `uvs` holds the first and the second set.
vec2 texture_uv(int unit, vec4 uvs) {
    TextureUniforms use = material.textures[unit];
    return vec2(dot(use.u_row, uvs), dot(use.v_row, uvs)) + use.offset;
}
