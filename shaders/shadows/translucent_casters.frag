// Adds up the translucent casters in front of the opaque ones, in any order. Each counts by its optical depth, so
// the light that passes all of them is exact; a receiver between two of them gets an approximation.
#include "shadows/light_depth.glsl"
#include "scene/material.glsl"
#include "shadows/technique.glsl"

layout(location = 2) uniform int cascade;
#if CUT_OUT
in vec3 uv;
#endif

layout(location = 0) out vec4 weighted_texel;
layout(location = 1) out float optical_depth;

void main() {
    float depth = depth_from_buffer(clamp(gl_FragCoord.z, 0.0, 1.0), cascade);
    float in_front = 0.0;
    for (int i = 0; i < DEPTH_SAMPLES; ++i) in_front += float(depth < sample_depth(ivec2(gl_FragCoord.xy), cascade, i));
    float opacity = material.shadow_opacity * in_front / float(DEPTH_SAMPLES);
#if CUT_OUT
    if (textureLod(base_color_texture, uv.xy, 0.0).a < material.shadow_cutoff) discard;
#endif
    optical_depth = -log(max(1.0 - opacity, 1e-4));
    weighted_texel = optical_depth * encode_depth(depth, cascade);
}
