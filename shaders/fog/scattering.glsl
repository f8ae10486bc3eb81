// Single scattering of the sun and the sky in uniform fog.
#include "fog/march.glsl"
#include "fog/prefiltered.glsl"
#include "forward/camera.glsl"
#include "forward/sky.glsl"

// To a point that is given relative to the eye.
FogRay fog_ray_to(vec3 point) {
#if FOG_ORTHOGRAPHIC
    float span = dot(point, camera.forward);
    return FogRay(point - span * camera.forward, camera.forward, clamp(span, 0.0, fog.end_distance));
#else
    return FogRay(vec3(0.0), normalize(point), min(length(point), fog.end_distance));
#endif
}

// The sun's visibility along the ray, averaged with the weight of what reaches the eye from each point.
float fog_visibility(FogRay ray, vec2 pixel) {
    mat3 rotation = mat3(fog.light_from_scene);
    FogRay turned = FogRay(rotation * ray.start, rotation * ray.direction, min(ray.span, fog.shadowed_length));
#if FOG_MOMENTS
    return prefiltered_visibility(turned);
#elif FOG_MARCH
    return marched_visibility(turned, gradient_noise(pixel));
#else
    return 1.0;
#endif
}

// Per steradian. `cosine` is 1 when looking at the sun.
float henyey_greenstein(float cosine, float g) {
    float base = 1.0 + g * (g - 2.0 * cosine);
    return (1.0 - g * g) / (4.0 * pi * base * sqrt(base));
}

// The open sky, weighted by the phase function. That keeps its mean, and scales its linear part by g.
vec3 scattered_sky(vec3 direction) {
    vec3 light = vec3(0.0);
    for (int axis = 0; axis < 3; ++axis) {
        vec3 ahead = lighting.open_sky[2 * axis].rgb;
        vec3 behind = lighting.open_sky[2 * axis + 1].rgb;
        light += (ahead + behind) / 6.0 + 0.75 * fog.anisotropy * direction[axis] * (ahead - behind);
    }
    return max(light, 0.0);
}

// What reaches the eye, given the radiance at the ray's end.
vec3 through_fog(vec3 radiance, FogRay ray, vec2 pixel) {
    vec3 sunlight = lighting.sun_irradiance * mix(lighting.shadow_color, vec3(1.0), fog_visibility(ray, pixel));
    vec3 scattered = sunlight * henyey_greenstein(dot(ray.direction, lighting.to_sun), fog.anisotropy) +
                     fog.ambient * scattered_sky(ray.direction);
    float opacity = fog_opacity(fog.density * ray.span);
    return (1.0 - opacity) * radiance + opacity * fog.color * scattered;
}
