// The look-up for techniques whose texels hardware may filter. Include it after `shadow_intensity`.
#include "shadows/map_point.glsl"
#include "lib/moments.glsl"

layout(binding = shadow_map_unit) uniform sampler2DArray shadow_map;

vec4 pack_texel(vec4 filtered) {
    return filtered;
}

Lookup look_up(Receiver receiver, int layer) {
    MapPoint point = locate(receiver, layer);
    vec3 place = vec3(point.texel / float(shadow.resolution), layer);
#if SHADOW_MIPMAPS
    // The derivatives come from light space, so they hold across branches and cascade borders.
    float scale = 1.0 / (shadow.cascades[layer].texel_size * float(shadow.resolution));
    vec4 texel = textureGrad(shadow_map, place, receiver.pixel_x * scale, receiver.pixel_y * scale);
#else
    vec4 texel = textureLod(shadow_map, place, 0.0);
#endif
    float depth = depth_under_blur(point, shadow.depth_bias);
    return Lookup(point, texel, depth, 0.0, msm_visibility(shadow_intensity(texel, depth), shadow.bleed));
}
