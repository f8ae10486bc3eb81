#include "common/maths.glsl"
#include "common/uniforms.glsl"

layout(std140, binding = lighting_block) uniform LightingBlock { LightingUniforms lighting; };
layout(binding = sky_unit) uniform sampler2D sky_image;

vec2 sky_uv(vec3 direction) {
    // atan is undefined straight up and down.
    float azimuth = atan(direction.x, direction.z == 0.0 ? 1e-20 : -direction.z);
    return vec2(0.5 + azimuth / (2.0 * pi), acos(clamp(direction.y, -1.0, 1.0)) / pi);
}

vec3 sky_radiance(vec3 direction, float level) {
#if SKY_IMAGE
    return lighting.sky_scale * textureLod(sky_image, sky_uv(direction) + vec2(lighting.sky_turns, 0.0), level).rgb;
#else
    return lighting.sky_scale;
#endif
}

// Irradiance / pi with nothing in the way.
vec3 open_sky_light(vec3 normal) {
    vec3 weights = normal * normal;
    return weights.x * (normal.x > 0.0 ? lighting.open_sky[0].rgb : lighting.open_sky[1].rgb) +
           weights.y * (normal.y > 0.0 ? lighting.open_sky[2].rgb : lighting.open_sky[3].rgb) +
           weights.z * (normal.z > 0.0 ? lighting.open_sky[4].rgb : lighting.open_sky[5].rgb);
}
