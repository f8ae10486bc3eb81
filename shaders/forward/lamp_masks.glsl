// The lamps' shadowmasks: see src/scene/baked/lamp_masks.h. Each of a texel's four words holds, from its lowest byte up, a
// lamp's visibility, two bytes of that lamp's id, and one byte of the texel's overflow bits. With LAMP_TINTS
// there are as many layers again, whose words hold each lamp's tint in sRGB.
#include "forward/visibility.glsl"

layout(binding = lamp_masks_image, rgba32ui) readonly uniform uimage2DArray lamp_mask_texels;

// The four texels of a bilinear filter. They may list different lamps, so the sampler cannot filter them.
struct LampMasks {
    uvec4 ids[4];
    vec4 visibilities[4];  // Times the filter's weight.
    uvec4 overflow;
#if LAMP_TINTS
    uvec4 tints[4];
#endif
};

// `place` is (u, v, page) in the lightmap.
LampMasks lamp_masks_at(vec3 place) {
    ivec2 size = imageSize(lamp_mask_texels).xy;
    vec2 position = place.xy * vec2(size) - 0.5;
    vec2 cell = floor(position);
    LampMasks masks;
    for (int tap = 0; tap < 4; ++tap) {
        vec2 corner = cell + vec2(tap & 1, tap >> 1);
        vec2 weights = 1.0 - abs(position - corner);
        ivec3 texel = ivec3(clamp(ivec2(corner), ivec2(0), size - 1), int(place.z + 0.5));
        uvec4 words = imageLoad(lamp_mask_texels, texel);
        masks.ids[tap] = (words >> 8) & 0xFFFFu;
        masks.visibilities[tap] = vec4(words & 0xFFu) * (weights.x * weights.y / 255.0);
        uvec4 bits = (words >> 24) << uvec4(0, 8, 16, 24);
        masks.overflow[tap] = bits.x | bits.y | bits.z | bits.w;
#if LAMP_TINTS
        texel.z += imageSize(lamp_mask_texels).z / 2;
        masks.tints[tap] = imageLoad(lamp_mask_texels, texel);
#endif
    }
    return masks;
}

Visibility lamp_tint(LampMasks masks, int tap, bvec4 is_own) {
#if LAMP_TINTS
    uvec4 words = masks.tints[tap] * uvec4(is_own);
    vec3 srgb = unpackUnorm4x8(words.x | words.y | words.z | words.w).rgb;
    return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), greaterThan(srgb, vec3(0.04045)));
#else
    return fully_lit;
#endif
}

// The lamp's baked visibility. It is negative where the lamp has lost its channel, and needs its shadow map.
Visibility lamp_mask(LampMasks masks, int id) {
    uint overflow_bit = 1u << (id & 31);
    Visibility visibility = unlit;
    bool is_lost = false;
    for (int tap = 0; tap < 4; ++tap) {
        bvec4 is_own = equal(masks.ids[tap], uvec4(id));
        visibility += dot(vec4(is_own), masks.visibilities[tap]) * lamp_tint(masks, tap, is_own);
        is_lost = is_lost || (!any(is_own) && (masks.overflow[tap] & overflow_bit) != 0u);
    }
    return is_lost ? Visibility(-1.0) : visibility;
}
