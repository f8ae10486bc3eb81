// A surface under baked light. With a direction layer, that light is split into an even part and one distant light, so
// that normal maps and highlights show. A flat Lambertian surface is the same either way.
#include "forward/baked_light.glsl"
#include "forward/shading.glsl"

layout(binding = direction_unit) uniform sampler2DArray direction_map;

struct DominantLight {
    vec3 to_light;
    float share;  // Of the irradiance at the unbumped normal.
};

// The lean is the mean direction to the light, weighted by irradiance, less that of even light, which is 2/3 of the
// normal. So lean = share * (to_light - 2/3 normal), and |to_light| = 1 makes that a quadratic in the share.
DominantLight dominant_light(vec3 lean, vec3 normal) {
    float rise = 1.2 * dot(lean, normal);
    float share = rise + sqrt(rise * rise + 1.8 * dot(lean, lean));
    const float full_share = 0.98;  // The least that a single lamp has, after rounding to bytes.
    return DominantLight((lean + 2.0 / 3.0 * share * normal) / max(share, 1e-6), min(share / full_share, 1.0));
}

// `ambient` is the baked irradiance / pi for the unbumped `normal`.
vec3 baked_reflection(Surface surface, vec3 ambient, vec3 place, vec3 position, vec3 normal) {
#if DIRECTIONAL && AMBIENT_FROM_LIGHTMAP
    const vec2 grazing_cosines = vec2(0.02, 0.15);  // Light from opposite sides also gives a grazing direction.
    const float least_baked_roughness = 0.12;       // A smaller highlight would show the steps of the bytes.
    // As src/scene/baked_lighting.h stores it.
    vec3 lean = (textureLod(direction_map, place, 0.0).xyz * 255.0 - 128.0) / 100.0;
    DominantLight light = dominant_light(lean, normal);
    float cosine = dot(light.to_light, normal);
    float share = light.share * smoothstep(grazing_cosines.x, grazing_cosines.y, cosine);
    vec3 even = (1.0 - share) * ambient_reflection(surface, ambient, normal);
    // A smaller share means that the light is spread wider, and so is its highlight.
    surface.roughness = max(mix(1.0, surface.roughness, light.share), least_baked_roughness);
    return even + ambient * (pi * share / max(cosine, grazing_cosines.x)) * reflected(surface, light.to_light);
#elif DIRECTIONAL && AMBIENT_FROM_PROBES && NORMAL_TEXTURE
    return ambient_reflection(surface, probe_light(position, surface.normal), surface.normal);
#else
    return ambient_reflection(surface, ambient, normal);
#endif
}
