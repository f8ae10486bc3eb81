// Glass is drawn twice, in any order. Blending multiplies the colours, and keeps the greatest alpha.
//
//                 RGB                                   Alpha
//   first pass    all glass before the opaque casters   1 less the depth of the first glass
//   FIRST_GLASS   the glass at that depth               the depth of the last glass before the opaque casters
#include "glass/texels.glsl"
#include "glass/transmittance.glsl"
#include "scene/caster_depth.glsl"
#include "shadows/view.glsl"

layout(binding = all_glass_unit) uniform sampler2D all_glass;

in vec4 texture_uvs;
in vec4 vertex_color;
layout(location = 0) out vec4 result;

void main() {
    vec4 color = vertex_color;
    if (BASE_COLOR_TEXTURE != 0) color *= texture(base_color_texture, texture_uv(base_color_unit, texture_uvs));
    float opacity = opacity_at(color.a);
    vec3 tint = glass_transmittance(material.base_color.rgb * color.rgb, transmission_at(texture_uvs), opacity);
    float value = caster_depth();
    float depth = glass_depth(moment_depth(value, view.box_centre));
    if (opacity == 0.0 || depth > 1.0 - glass_depth_step) discard;

    ivec2 texel = ivec2(gl_FragCoord.xy);
    bool is_reached = value < buffer_sample(ivec3(texel, view.layer), 0);
#if FIRST_GLASS
    bool is_first = depth <= 1.0 - texelFetch(all_glass, texel, 0).a + 1.5 * glass_depth_step;
    result = vec4(is_first ? tint : vec3(1.0), is_reached ? depth : 0.0);
#else
    result = vec4(is_reached ? tint : vec3(1.0), 1.0 - depth);
#endif
}
