// Adds up the translucent casters in front of the opaque ones, in any order. Each counts by its optical depth, so
// the light that passes all of them is exact; a receiver between two of them gets an approximation.
#include "scene/caster_depth.glsl"
#include "scene/material.glsl"
#include "shadows/technique.glsl"
#include "shadows/view.glsl"

#if ALPHA_TESTED
in vec4 uv;
#endif

layout(location = 0) out vec4 weighted_texel;
layout(location = 1) out float optical_depth;

void main() {
    float value = caster_depth();
    float in_front = 0.0;
    for (int i = 0; i < DEPTH_SAMPLES; ++i) {
        in_front += float(value < buffer_sample(ivec3(gl_FragCoord.xy, view.layer), i));
    }
    float opacity = material.shadow_opacity * in_front / float(DEPTH_SAMPLES);
#if ALPHA_TESTED
    if (textureLod(base_color_texture, uv.xy, 0.0).a * (1.0 - uv.w) < material.shadow_cutoff) discard;
#endif
    const float least_transmittance = 1e-4;  // Keeps the logarithm finite.
    optical_depth = -log(max(1.0 - opacity, least_transmittance));
    weighted_texel = optical_depth * encode_depth(moment_depth(value, view.box_centre), view.near_depth);
}
