// The look-up for techniques whose texels hardware may filter. Include it after `shadow_intensity`.
#include "shadows/map_point.glsl"
#include "lib/moments.glsl"

layout(binding = shadow_map_unit) uniform sampler2DArray shadow_map;

vec4 pack_texel(vec4 filtered, float moment_bias) {
    return filtered;
}

Lookup look_up(Receiver receiver, int level) {
    MapPoint point = locate(receiver, level);
    vec3 uv = map_uv(point, point.texel);
#if SHADOW_MIPMAPS
    // The derivatives come from light space, so they hold across branches and cascade borders.
    float scale = 1.0 / (texel_size_of(level) * float(shadow.resolution));
    vec4 texel = textureGrad(shadow_map, uv, receiver.pixel_x * scale, receiver.pixel_y * scale);
#else
    vec4 texel = textureLod(shadow_map, uv, 0.0);
#endif
    float depth = depth_under_blur(point, shadow.depth_bias);
    return Lookup(point, texel, depth, 0.0, msm_visibility(shadow_intensity(texel, depth), shadow.bleed));
}
