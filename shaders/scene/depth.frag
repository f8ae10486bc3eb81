// Runs the alpha test at every sample, which antialiases a cut-out's edge like any other.
#include "scene/caster_depth.glsl"

#if ALPHA_TESTED
in vec4 uv;
#endif

// Solid casters are drawn with no material bound, and a block must have a buffer even if nothing reads it.
#if ALPHA_TESTED || TRANSLUCENT
#include "scene/material.glsl"

// Raw depth cannot be blended, so there a translucent caster covers texels at random. Depth is part of the hash,
// or stacked panes would cover the same ones.
float dither_threshold() {
    uvec2 texel = uvec2(gl_FragCoord.xy);
    uint hash = (texel.x * 0x9E3779B1u) ^ (texel.y * 0x85EBCA77u) ^ floatBitsToUint(gl_FragCoord.z);
    hash = (hash ^ (hash >> 16)) * 0x7FEB352Du;
    hash = (hash ^ (hash >> 15)) * 0x846CA68Bu;
    return float(hash >> 8) / 16777216.0;
}

const float sharpening_lod_bias = -1.5;

// For a light that does not dither, shadows/translucent_casters.frag adds what is not quite opaque.
bool covers(float alpha) {
    if (OPAQUE_TEXELS_ONLY != 0) return alpha >= opaque_alpha;
    if (FOR_CAMERA != 0) return alpha >= material.seen_cutoff;
    return TRANSLUCENT != 0 ? opacity_at(alpha) > dither_threshold() : opacity_at(alpha) >= opaque_alpha;
}
#endif

void main() {
#if ALPHA_TESTED
    int covered = 0;
    for (int i = 0; i < SAMPLES; ++i) {
        vec4 at_sample = SAMPLES > 1 ? interpolateAtSample(uv, i) : uv;
        vec2 sample_uv = at_sample.xy / at_sample.z;  // llvmpipe would use the pixel centre's w.
        // Mipmaps would thin out or fill in distant foliage. A shadow map stands still and is blurred, so it can do
        // without; the camera leans towards the sharper levels.
        float alpha = FOR_CAMERA != 0 ? texture(base_color_texture, sample_uv, sharpening_lod_bias).a
                                      : textureLod(base_color_texture, sample_uv, 0.0).a;
        if (TRANSMISSION_TESTED != 0) alpha = 1.0 - material.transmission * texture(transmission_texture, sample_uv).r;
        alpha *= 1.0 - at_sample.w / at_sample.z;
        if (covers(alpha)) covered |= 1 << i;
    }
    if (covered == 0) discard;
#if SAMPLES > 1
    gl_SampleMask[0] = covered;
#endif
#elif TRANSLUCENT
    if (!covers(1.0)) discard;
#endif
#if RADIAL_DEPTH
    gl_FragDepth = caster_depth();
#endif
}
