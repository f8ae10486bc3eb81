// glTF's metallic-roughness material under the sun, the live lights and the baked light.
#include "scene/material.glsl"
#include "forward/sky.glsl"
#include "glass/transmittance.glsl"

layout(binding = emission_unit) uniform sampler2D emission_texture;
layout(binding = metallic_roughness_unit) uniform sampler2D metallic_roughness_texture;
layout(binding = normal_unit) uniform sampler2D normal_texture;

const float dielectric_reflectance = 0.04;  // glTF's, for an index of refraction of 1.5.
const float least_roughness = 0.06;         // A smoother highlight would be smaller than a pixel, and sparkle.

struct Surface {
    vec3 albedo;
    float alpha;
    vec3 emission;
    vec3 normal;
    vec3 to_eye;
    vec3 reflectance;  // At normal incidence.
    float grazing_reflectance;
    float roughness;
    vec3 transmittance;  // Of glass.
};

#if NORMAL_TEXTURE
// As MikkTSpace asks, the interpolated axes are used as they are. From behind, the whole bump turns round.
vec3 mapped_normal(vec3 normal, vec2 uv) {
    vec3 bump = (2.0 * texture(normal_texture, uv).xyz - 1.0) * vec3(vec2(material.normal_scale), 1.0);
    vec3 up = cross(smooth_normal, smooth_tangent.xyz) * (smooth_tangent.w < 0.0 ? -1.0 : 1.0);
    vec3 tilt = bump.x * smooth_tangent.xyz + bump.y * up;
    return normalize((gl_FrontFacing ? tilt : -tilt) + max(bump.z, 1e-3) * max(length(smooth_normal), 1e-3) * normal);
}
#endif

Surface surface_at(vec4 uvs, vec4 tint, vec3 normal, vec3 to_eye) {
    vec4 base = material.base_color;
    vec3 emission = material.emission;
    vec2 finish = vec2(material.roughness, material.metallic);
    if (VERTEX_COLORS != 0) base *= tint;
    if (BASE_COLOR_TEXTURE != 0) base *= texture(base_color_texture, texture_uv(base_color_unit, uvs));
    if (EMISSION_TEXTURE != 0) emission *= texture(emission_texture, texture_uv(emission_unit, uvs)).rgb;
    if (METALLIC_ROUGHNESS_TEXTURE != 0) {
        finish *= texture(metallic_roughness_texture, texture_uv(metallic_roughness_unit, uvs)).gb;
    }
#if NORMAL_TEXTURE
    normal = mapped_normal(normal, texture_uv(normal_unit, uvs));
#endif
    float transmission = GLASS != 0 ? transmission_at(uvs) : 0.0;
    // Glass is always drawn blended, so it makes its own alpha test.
    if (GLASS != 0 && BLENDED == 0) base.a = float(base.a >= material.shadow_cutoff * material.base_color.a);
    return Surface(base.rgb * (1.0 - finish.y) * (1.0 - transmission), base.a, emission, normal, to_eye,
                   mix(vec3(dielectric_reflectance * material.specular), base.rgb, finish.y),
                   mix(material.specular, 1.0, finish.y), max(finish.x, least_roughness),
                   glass_transmittance(base.rgb, transmission, base.a));
}

// Radiance towards the eye, per unit of irradiance on a surface that faces the light.
vec3 reflected(Surface surface, vec3 to_light) {
    float n_l = max(dot(surface.normal, to_light), 0.0);
    vec3 brdf = surface.albedo / pi;
#if SPECULAR
    // GGX with height-correlated Smith masking and Schlick's Fresnel term, as in the glTF 2.0 specification.
    vec3 between = to_light + surface.to_eye;
    vec3 halfway = between * inversesqrt(max(dot(between, between), 1e-12));
    float n_v = max(dot(surface.normal, surface.to_eye), 1e-3);
    float n_h = clamp(dot(surface.normal, halfway), 0.0, 1.0);
    float a2 = surface.roughness * surface.roughness * surface.roughness * surface.roughness;
    float peak = n_h * n_h * (a2 - 1.0) + 1.0;
    float masking = n_l * sqrt(mix(n_v * n_v, 1.0, a2)) + n_v * sqrt(mix(n_l * n_l, 1.0, a2));
    float edge = 1.0 - clamp(dot(halfway, to_light), 0.0, 1.0);
    vec3 fresnel = mix(surface.reflectance, vec3(surface.grazing_reflectance), edge * edge * edge * edge * edge);
    brdf = mix(brdf, vec3(0.5 * a2 / (pi * peak * peak * masking)), fresnel);
#endif
    return brdf * n_l;
}

// `ambient` is the baked irradiance / pi for the unbumped `normal`.
vec3 ambient_reflection(Surface surface, vec3 ambient, vec3 normal) {
    // Where the bake has no directions, assuming that more light comes from above lets bumps show in shade.
    const float evenness = 2.5;  // A bump that faces up gets (2.5 + 1) / (2.5 - 1) times the light of one facing down.
    if (NORMAL_TEXTURE != 0 && DIRECTIONAL == 0) ambient *= (evenness + surface.normal.y) / (evenness + normal.y);
#if SPECULAR
    // What share of the sky is open is guessed from how much of its light arrives. The rest reflects the ambient light.
    float open = clamp(dot(ambient, vec3(1.0)) / max(dot(open_sky_light(normal), vec3(1.0)), 1e-12), 0.0, 1.0);
    vec3 sky = sky_radiance(reflect(-surface.to_eye, surface.normal), surface.roughness * (lighting.sky_levels - 2.0));
    vec3 surroundings = mix(ambient, sky, open * open * (1.0 - surface.roughness * surface.roughness));
    // Karis' fit to the split-sum integral ("Physically Based Shading on Mobile", 2014).
    vec4 r = surface.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float rim = min(r.x * r.x, exp2(-9.28 * max(dot(surface.normal, surface.to_eye), 0.0))) * r.x + r.y;
    vec2 fit = vec2(-1.04, 1.04) * rim + r.zw;
    vec3 mirrored = surface.reflectance * fit.x + surface.grazing_reflectance * fit.y;
    return mix(surface.albedo * ambient, surroundings, clamp(mirrored, 0.0, 1.0));
#else
    return surface.albedo * ambient;
#endif
}
