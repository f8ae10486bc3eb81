// What a glossy surface mirrors: see ReflectionProbes in src/scene/baked/baked_lighting.h.
#include "forward/sky.glsl"

#if REFLECTIONS
layout(binding = reflections_unit) uniform samplerCubeArray reflection_probes;

// From the scene's axes to those of a probe's box.
mat3 box_axes(ReflectionUniforms probe) {
    return mat3(probe.across_x, 0.0, -probe.across_z, 0.0, 1.0, 0.0, probe.across_z, 0.0, probe.across_x);
}

// It is judged a little way off the surface, so that the two sides of a wall get their own rooms.
float probe_weight(int index, vec3 position, vec3 normal) {
    if (index == lighting.reflection_count - 1) return 1.0;
    ReflectionUniforms probe = lighting.reflections[index];
    vec3 offset = box_axes(probe) * (position + probe.margin * normal - probe.position);
    probe.high.y += probe.headroom * smoothstep(-0.2, 0.0, dot(normal, normalize(probe.position - position)));
    return 1.0 - smoothstep(0.0, probe.margin, distance(offset, clamp(offset, probe.low, probe.high)));
}

// From the probe to where the ray leaves its box (Lagarde and Zanuttini, "Local Image-based Lighting with
// Parallax-corrected Cubemaps", 2012).
vec3 corrected_for_parallax(ReflectionUniforms probe, vec3 position, vec3 direction) {
    mat3 axes = box_axes(probe);
    vec3 start = clamp(axes * (position - probe.position), probe.low, probe.high);
    vec3 along = axes * direction;
    vec3 exits = abs(mix(probe.low, probe.high, greaterThan(along, vec3(0.0))) - start) / max(abs(along), 1e-6);
    return normalize((start + min(exits.x, min(exits.y, exits.z)) * along) * axes);
}

// The radiance that a lobe gathers. `ambient` is the baked irradiance / pi at `position`, for the unbumped `normal`.
vec3 surroundings(vec3 position, vec3 normal, vec3 ambient, vec3 bumped, vec3 to_eye, float roughness) {
    float alpha = roughness * roughness;
    // A rough lobe leans towards the normal (Lagarde and de Rousiers, "Moving Frostbite to PBR", 2014).
    vec3 direction = normalize(mix(bumped, reflect(-to_eye, bumped), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha)));
    float last_level = float(textureQueryLevels(reflection_probes) - 1);
    // On a curved surface a pixel spans many directions. An alpha of 1 has texels of half a radian.
    float spanned = max(length(dFdx(direction)), length(dFdy(direction)));
    float level = last_level + log2(max(max(alpha, 0.7 * spanned), 1e-6));

    uint near = 0u;
    for (int i = 0; i < lighting.reflection_count; ++i) near |= uint(probe_weight(i, position, normal) > 0.0) << i;
    vec3 radiance = vec3(0.0), expected = vec3(0.0);
    float left = 1.0;
    do {
        int i = findLSB(near);
        near &= near - 1u;
        float weight = left * probe_weight(i, position, normal);
        vec3 corrected = corrected_for_parallax(lighting.reflections[i], position, direction);
        radiance += weight * textureLod(reflection_probes, vec4(mix(corrected, direction, alpha), i), level).rgb;
        expected += weight * textureLod(reflection_probes, vec4(normal, i), last_level).rgb;
        left -= weight;
    } while (near != 0u && left > 0.0);

    // The lightmap knows what the probe cannot: how much light reaches this very point. A rough lobe follows it wholly.
    // A mirror sees too narrow a part of its surroundings for that, and dims only where far less arrives.
    const float mirror_tolerance = 3.0, most_gain = 4.0;
    float least = 1e-4 * dot(ambient + expected, vec3(1.0)) + 1e-30;
    vec3 gain = (ambient + least) / (expected + least);
    vec3 rough = min(gain, most_gain) * radiance + alpha * max(ambient - most_gain * expected, 0.0);
    float dimming = min(mirror_tolerance * (dot(ambient, vec3(1.0)) + least) / (dot(expected, vec3(1.0)) + least), 1.0);
    return mix(dimming * radiance, rough, smoothstep(0.1, 0.6, roughness));
}
#endif
