#include "forward/sky.glsl"
#include "forward/tone_curve.glsl"

in vec3 view_ray;
layout(location = 0) out vec4 result;

void main() {
    vec3 direction = normalize(view_ray);
    // The disc is kept a pixel wide at least; its radiance falls to match.
    float pixel = max(length(dFdx(direction)), 1e-6);
    float radius = max(lighting.sun_radius, pixel);
    float on_disc = clamp((radius - distance(direction, lighting.to_sun)) / pixel + 0.5, 0.0, 1.0);
    vec3 radiance = sky_radiance(direction, 0.0) + on_disc * lighting.sun_irradiance / (pi * radius * radius);
    vec3 color = output_color(radiance);
#if TONE_MAPPED && SKY_IMAGE
    // About one sRGB step of noise keeps a smooth sky from banding.
    float noise = gradient_noise(gl_FragCoord.xy) - 0.5;
    color += noise * 2.0 / 255.0 * sqrt(color);
#endif
    result = vec4(color, 1.0);
}
