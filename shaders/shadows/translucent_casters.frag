// Adds up the translucent casters in front of the opaque ones, in any order: their optical depth, and with that as the
// weight the first three powers of their depth. resolve.glsl puts them back in order.
#include "scene/caster_depth.glsl"
#include "scene/material.glsl"
#include "shadows/view.glsl"

#if ALPHA_TESTED
in vec4 uv;
#endif

layout(location = 0) out vec4 power_sums;

// Of the part of the texel that the depth buffer has not taken as opaque.
float texel_opacity() {
#if ALPHA_TESTED
    const vec2 offsets[4] = {vec2(-0.125, -0.375), vec2(0.375, -0.125), vec2(-0.375, 0.125), vec2(0.125, 0.375)};
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 4; ++i) {
        vec4 at = uv + offsets[i].x * dFdx(uv) + offsets[i].y * dFdy(uv);
        float opacity = opacity_at(textureLod(base_color_texture, at.xy, 0.0).a * clamp(1.0 - at.w, 0.0, 1.0));
        if (opacity < opaque_alpha || material.shadow_opacity < 1.0) sum += vec2(opacity, 1.0);
    }
    return sum.x / max(sum.y, 1.0);
#else
    return material.shadow_opacity;
#endif
}

void main() {
    float opacity = texel_opacity();
    if (opacity == 0.0) discard;
    float value = caster_depth();
    float z = moment_depth(value, view.box_centre);
    if (z >= 1.0) discard;  // Behind all receivers. It would use up one of the two layers.
    float in_front = 0.0;
    for (int i = 0; i < DEPTH_SAMPLES; ++i) {
        in_front += float(value < buffer_sample(ivec3(gl_FragCoord.xy, view.layer), i));
    }
    opacity *= in_front / float(DEPTH_SAMPLES);
    const float least_transmittance = 1e-4;  // Keeps the logarithm finite.
    power_sums = -log(max(1.0 - opacity, least_transmittance)) * vec4(1.0, z, z * z, z * z * z);
}
