// Runs the alpha test at every sample, which antialiases a cut-out's edge like any other.
#include "scene/caster_depth.glsl"

#if ALPHA_TESTED
in vec4 uv;
#endif

// Solid casters are drawn with no material bound, and a block must have a buffer even if nothing reads it.
#if ALPHA_TESTED || TRANSLUCENT
#include "scene/material.glsl"

uint mixed_bits(uint bits) {
    bits = (bits ^ (bits >> 16)) * 0x7FEB352Du;
    return (bits ^ (bits >> 15)) * 0x846CA68Bu;
}

float unit_float(uint bits) {
    return float(bits >> 8) / 16777216.0;
}

uint pixel_hash(uint seed) {
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    return mixed_bits((pixel.x * 0x9E3779B1u) ^ (pixel.y * 0x85EBCA77u) ^ seed);
}

// Raw depth cannot be blended, so there a translucent caster covers texels at random. Depth is part of the hash,
// or stacked panes would cover the same ones.
float dither_threshold() {
    return unit_float(pixel_hash(floatBitsToUint(gl_FragCoord.z)));
}

#if KEEPS_COVERAGE
flat in uint triangle_seed;

// The coverage from which a sample is drawn. A pixel's samples share the range evenly, and its neighbours fill the steps
// between them, by Roberts' R2 sequence. The pattern stands still in the picture, so it does not shimmer. Each card
// deals it out otherwise, or the leaves of a tree would all cover the same samples.
float coverage_threshold(int index) {
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    float step = unit_float(pixel.x * 0xC13FA9A9u + pixel.y * 0x91E10DA5u + mixed_bits(triangle_seed));
    float threshold = (float((uint(index) + (pixel_hash(triangle_seed) >> 24)) % uint(SAMPLES)) + step) / float(SAMPLES);
    return clamp(threshold, 0.002, 0.998);
}
#else
float coverage_threshold(int index) {
    return 0.5;
}
#endif

const float sharpening_lod_bias = SAMPLES > 1 ? -1.0 : -0.5;  // A sample stands for a part of its pixel.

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
    float minified = FOR_CAMERA != 0 ? clamp(textureQueryLod(base_color_texture, uv.xy).x + sharpening_lod_bias, 0.0, 1.0) : 0.0;
    for (int i = 0; i < SAMPLES; ++i) {
        vec4 at_sample = SAMPLES > 1 ? interpolateAtSample(uv, i) : uv;
        vec2 sample_uv = at_sample.xy / at_sample.z;  // llvmpipe would use the pixel centre's w.
        // A shadow map stands still and is blurred, so it can do without mipmaps.
        float alpha = FOR_CAMERA != 0 ? texture(base_color_texture, sample_uv, sharpening_lod_bias).a
                                      : textureLod(base_color_texture, sample_uv, 0.0).a;
        if (TRANSMISSION_TESTED != 0) alpha = 1.0 - material.transmission * texture(transmission_texture, sample_uv).r;
        float vertex_alpha = 1.0 - at_sample.w / at_sample.z;
        if (FOR_CAMERA != 0 && OPAQUE_TEXELS_ONLY == 0) {
            // The mipmaps of a cut-out hold the share of its texels that pass the test.
            float passing = vertex_alpha >= material.seen_cutoff ? alpha : 0.0;
            alpha = mix(alpha * vertex_alpha, passing - coverage_threshold(i) + material.seen_cutoff, minified);
        } else {
            alpha *= vertex_alpha;
        }
        if (covers(alpha)) covered |= 1 << i;
    }
#if SHOWS_SPECKS && SAMPLES > 1
    // A hole or a strand can lie between the samples. The mipmaps know of it, and one sample then stands for it.
    const float least_share = 0.005;
    float lod = textureQueryLod(base_color_texture, uv.xy).y;
    float share = textureLod(base_color_texture, uv.xy, max(lod, 1.0)).a;
    if (lod > 0.0 && abs(share - 0.5) < 0.5 - least_share && covered % ((1 << SAMPLES) - 1) == 0) covered ^= 1;
#endif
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
