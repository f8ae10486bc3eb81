#include "forward/sky.glsl"
#include "forward/output_color.glsl"
#if FOG
#include "fog/scattering.glsl"
#endif

layout(binding = sky_dome_unit) uniform sampler2D sky_dome;

layout(location = 0) out vec4 result;

void main() {
    vec2 place = 2.0 * gl_FragCoord.xy / camera.size - 1.0;
    vec3 aside = place.x * camera.right + place.y * camera.up;
    vec3 direction = camera.orthographic != 0 ? camera.forward : normalize(camera.forward + aside);
    // The disc is kept a pixel wide at least; its radiance falls to match.
    float pixel = max(length(dFdx(direction)), 1e-6);
    float radius = max(lighting.sun_radius, pixel);
    float on_disc = clamp((radius - distance(direction, lighting.to_sun)) / pixel + 0.5, 0.0, 1.0);
    vec3 radiance = sky_radiance(direction, 0.0);
#if SKY_DOME
    vec4 dome = textureLod(sky_dome, sky_uv(direction), 0.0);
    radiance = dome.rgb + (1.0 - dome.a) * radiance;
#endif
    radiance += on_disc * lighting.sun_irradiance / (pi * radius * radius);
#if FOG
    FogRay ray = FogRay(camera.orthographic != 0 ? aside : vec3(0.0), direction, fog.end_distance);
    radiance = through_fog(radiance, ray, gl_FragCoord.xy);
#endif
    vec3 color = output_color(radiance);
#if defined(VIEW_FOG)
    color = vec3(fog_visibility(ray, gl_FragCoord.xy));
#elif TONE_MAPPED && (SKY_IMAGE || SKY_DOME || FOG)
    color = dithered(color, gl_FragCoord.xy);
#endif
    result = vec4(color, 1.0);
}
