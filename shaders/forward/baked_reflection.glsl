// A surface under baked light. With a direction layer, that light is split into an even part and one distant light, so
// that normal maps and highlights show. A flat Lambertian surface is the same either way.
#include "forward/baked_light.glsl"
#include "forward/reflections.glsl"
#include "forward/shading.glsl"

layout(binding = direction_unit) uniform sampler2DArray direction_map;

struct DominantLight {
    vec3 to_light;
    float focus;       // 1 for a single lamp, and 0 for even light.
    float share;       // Of the irradiance at the unbumped normal.
    float irradiance;  // On a surface that faces it, per unit of the baked irradiance / pi.
};

// The lean is the mean direction to the light, weighted by irradiance, less that of even light, which is 2/3 of the
// normal. So lean = share * (to_light - 2/3 normal), and |to_light| = 1 makes that a quadratic in the share.
DominantLight dominant_light(vec3 place, vec3 normal) {
    // As src/scene/baked/baked_lighting.h stores it.
    vec3 lean = (textureLod(direction_map, place, 0.0).xyz * 255.0 - 128.0) / 100.0;
    float rise = 1.2 * dot(lean, normal);
    float root = rise + sqrt(rise * rise + 1.8 * dot(lean, lean));
    vec3 to_light = (lean + 2.0 / 3.0 * root * normal) / max(root, 1e-6);
    const float full_share = 0.98;                  // The least that a single lamp has, after rounding to bytes.
    const vec2 grazing_cosines = vec2(0.02, 0.15);  // Light from opposite sides also gives a grazing direction.
    float focus = min(root / full_share, 1.0);
    float cosine = dot(to_light, normal);
    float share = focus * smoothstep(grazing_cosines.x, grazing_cosines.y, cosine);
    return DominantLight(to_light, focus, share, pi * share / max(cosine, grazing_cosines.x));
}

vec3 dominant_reflection(Surface surface, DominantLight light) {
    const float least_baked_roughness = 0.12;  // A smaller highlight would show the steps of the bytes.
    // Light that is spread wider has a wider highlight.
    surface.roughness = max(mix(1.0, surface.roughness, light.focus), least_baked_roughness);
    return light.irradiance * reflected(surface, light.to_light);
}

// `ambient` is the baked irradiance / pi for the unbumped `normal`.
#if REFLECTIONS
vec3 baked_reflection(Surface surface, vec3 ambient, vec3 place, vec3 position, vec3 normal) {
    vec3 diffuse = ambient * bump_shading(surface, normal);
    vec3 highlight = vec3(0.0);
#if DIRECTIONAL && AMBIENT_FROM_LIGHTMAP
    DominantLight light = dominant_light(place, normal);
    diffuse *= 1.0 - light.share + light.irradiance / pi * max(dot(surface.normal, light.to_light), 0.0);
    // No probe sees a baked lamp, so that keeps its highlight. On a mirror it would be a haze.
    float lamps = float(lighting.has_baked_lamps) * smoothstep(0.05, 0.2, surface.roughness);
    Surface bare = surface;
    bare.albedo = vec3(0.0);
    highlight = lamps * ambient * dominant_reflection(bare, light);
    ambient *= 1.0 - lamps * light.share;
#elif DIRECTIONAL && AMBIENT_FROM_PROBES && NORMAL_TEXTURE
    diffuse = probe_light(position, surface.normal);
#endif
    vec3 mirrored = surroundings(position, normal, ambient, surface.normal, surface.to_eye, surface.roughness);
    vec3 radiance = with_mirrored(surface, diffuse, mirrored);
#if CLEARCOAT
    vec3 in_coat = surroundings(position, normal, ambient, normal, surface.to_eye, material.clearcoat_roughness);
    radiance = mix(radiance, in_coat, coat_share(surface));
#endif
    return radiance + highlight;
}
#else
vec3 baked_reflection(Surface surface, vec3 ambient, vec3 place, vec3 position, vec3 normal) {
#if DIRECTIONAL && AMBIENT_FROM_LIGHTMAP
    DominantLight light = dominant_light(place, normal);
    return (1.0 - light.share) * ambient_reflection(surface, ambient, normal) + ambient * dominant_reflection(surface, light);
#elif DIRECTIONAL && AMBIENT_FROM_PROBES && NORMAL_TEXTURE
    return ambient_reflection(surface, probe_light(position, surface.normal), surface.normal);
#else
    return ambient_reflection(surface, ambient, normal);
#endif
}
#endif
