// Sky and bounced light, from the lightmap, the probes or the open sky; and the sun's shadowmask.
#include "forward/visibility.glsl"
#include "forward/lamp_masks.glsl"
#include "forward/probes.glsl"
#include "lib/bicubic.glsl"

layout(binding = lightmap_unit) uniform sampler2DArray lightmap;
layout(binding = shadowmask_unit) uniform sampler2DArray shadowmask;  // In alpha: the fine mask, or the lightmap again.
layout(binding = shadowmask_tint_unit) uniform sampler2DArray shadowmask_tint;

// Irradiance / pi. `place` is (u, v, page) in the lightmap.
vec3 ambient_light(vec3 place, vec3 position, vec3 normal) {
#if AMBIENT_FROM_LIGHTMAP
    return BICUBIC != 0 ? sample_b_spline(lightmap, place).rgb : textureLod(lightmap, place, 0.0).rgb;
#elif AMBIENT_FROM_PROBES
    return probe_light(position, normal);
#else
    return open_sky_light(normal);
#endif
}

// The fine mask has no mipmaps, and would shimmer where a pixel spans several of its texels. The lightmap's alpha is
// the same mask at a lower density, and takes over there. `pixel_width` is in UV.
float baked_mask(vec3 place, vec2 pixel_width) {
    const vec2 fade_texels = vec2(2.0, 4.0);  // Of the fine mask, in a pixel.
    float fine = BICUBIC != 0 ? sample_alpha_catmull_rom(shadowmask, place) : textureLod(shadowmask, place, 0.0).a;
    ivec2 size = textureSize(shadowmask, 0).xy;
    if (size == textureSize(lightmap, 0).xy) return fine;
    vec2 texels = pixel_width * vec2(size);
    float coarse_share = smoothstep(fade_texels.x, fade_texels.y, sqrt(texels.x * texels.y));
    return mix(fine, textureLod(lightmap, place, 0.0).a, coarse_share);
}

// Its mipmaps end at the lightmap's density.
vec3 baked_tint(vec3 place, vec2 pixel_width) {
    vec2 texels = pixel_width * vec2(textureSize(shadowmask_tint, 0).xy);
    return textureLod(shadowmask_tint, place, 0.5 * log2(max(0.5 * texels.x * texels.y, 1.0))).rgb;
}

Visibility sun_mask(vec3 place, vec2 pixel_width) {
#if MASK_FROM_LIGHTMAP && MARKING
    return Visibility(textureLod(shadowmask, place, 0.0).a);
#elif MASK_TINT
    return baked_mask(place, pixel_width) * baked_tint(place, pixel_width);
#elif MASK_FROM_LIGHTMAP
    return Visibility(baked_mask(place, pixel_width));
#else
    return fully_lit;
#endif
}
