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
    vec3 withheld;     // From the diffuse part: the same, but a dielectric's tint counts by its largest channel.
    float grazing_reflectance;
    float roughness;
    float metalness;
    vec3 coat_normal;  // A clear coat has no bumps.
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

#if SCREEN
// Close up this is the alpha test, with an edge one pixel wide. The mipmaps hold the share of the texels that pass it.
float screen_coverage(vec2 uv, float vertex_alpha) {
    float alpha = texture(base_color_texture, uv).a;
    float tested = clamp((alpha * vertex_alpha - material.seen_cutoff) / max(fwidth(alpha * vertex_alpha), 1e-4) + 0.5, 0.0, 1.0);
    float minified = clamp(textureQueryLod(base_color_texture, uv).x, 0.0, 1.0);
    return mix(tested, vertex_alpha >= material.seen_cutoff ? alpha : 0.0, minified);
}
#endif

Surface surface_at(vec4 uvs, vec4 tint, vec3 normal, vec3 to_eye) {
    vec3 coat_normal = normal;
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
#if SCREEN
    base.a = screen_coverage(texture_uv(base_color_unit, uvs), VERTEX_COLORS != 0 ? tint.a : 1.0);
#endif
    float transmission = GLASS != 0 ? transmission_at(uvs) : 0.0;
    // Glass is always drawn blended, so it makes its own alpha test.
    if (GLASS != 0 && BLENDED == 0) base.a = float(base.a >= material.shadow_cutoff * material.base_color.a);
    vec3 dielectric = min(dielectric_reflectance * material.specular_color, 1.0) * material.specular;
    return Surface(base.rgb * (1.0 - finish.y) * (1.0 - transmission), base.a, emission, normal, to_eye,
                   mix(dielectric, base.rgb, finish.y), mix(vec3(max(dielectric.r, max(dielectric.g, dielectric.b))), base.rgb, finish.y),
                   mix(material.specular, 1.0, finish.y), max(finish.x, least_roughness), finish.y, coat_normal,
                   glass_transmittance(base.rgb, transmission, base.a));
}

// GGX with height-correlated Smith masking, as in the glTF 2.0 specification.
float specular_lobe(vec3 normal, vec3 to_eye, vec3 to_light, vec3 halfway, float roughness) {
    float n_l = max(dot(normal, to_light), 0.0);
    float n_v = max(dot(normal, to_eye), 1e-3);
    float n_h = clamp(dot(normal, halfway), 0.0, 1.0);
    float a2 = roughness * roughness * roughness * roughness;
    float peak = n_h * n_h * (a2 - 1.0) + 1.0;
    float masking = n_l * sqrt(mix(n_v * n_v, 1.0, a2)) + n_v * sqrt(mix(n_l * n_l, 1.0, a2));
    return 0.5 * a2 / (pi * peak * peak * masking);
}

float schlick_weight(float cosine) {
    float edge = 1.0 - clamp(cosine, 0.0, 1.0);
    return edge * edge * edge * edge * edge;
}

// The share of the light that a clear coat reflects, as KHR_materials_clearcoat layers it.
float coat_share(Surface surface) {
    return material.clearcoat * mix(dielectric_reflectance, 1.0, schlick_weight(dot(surface.coat_normal, surface.to_eye)));
}

// Radiance towards the eye, per unit of irradiance on a surface that faces the light.
vec3 reflected(Surface surface, vec3 to_light) {
    vec3 brdf = surface.albedo / pi;
#if SPECULAR
    vec3 between = to_light + surface.to_eye;
    vec3 halfway = between * inversesqrt(max(dot(between, between), 1e-12));
    float edge = schlick_weight(dot(halfway, to_light));
    float lobe = specular_lobe(surface.normal, surface.to_eye, to_light, halfway, surface.roughness);
    brdf = mix(brdf * (1.0 - surface.withheld) + lobe * surface.reflectance, mix(brdf, vec3(lobe), surface.grazing_reflectance), edge);
#endif
    vec3 radiance = brdf * max(dot(surface.normal, to_light), 0.0);
#if CLEARCOAT
    float coat = specular_lobe(surface.coat_normal, surface.to_eye, to_light, halfway, max(material.clearcoat_roughness, least_roughness));
    radiance = mix(radiance, vec3(coat * max(dot(surface.coat_normal, to_light), 0.0)), coat_share(surface));
#endif
    return radiance;
}

// The share of its surroundings that the specular lobe reflects.
vec3 lobe_share(Surface surface, vec3 reflectance) {
    // Karis' fit to the split-sum integral ("Physically Based Shading on Mobile", 2014).
    vec4 r = surface.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float rim = min(r.x * r.x, exp2(-9.28 * max(dot(surface.normal, surface.to_eye), 0.0))) * r.x + r.y;
    vec2 fit = vec2(-1.04, 1.04) * rim + r.zw;
    vec3 once = reflectance * fit.x + surface.grazing_reflectance * fit.y;
    // Rough metal reflects the rest after more bounces among its facets (Fdez-Aguera, 2019). In a dielectric, that light
    // is left to the diffuse part.
    vec3 again = surface.metalness * (1.0 - fit.x - fit.y) * mix(reflectance, vec3(1.0), 1.0 / 21.0);
    return clamp(once / (1.0 - again), 0.0, 1.0);
}

// What that takes from the light that is scattered or let through.
vec3 mirrored_share(Surface surface) { return lobe_share(surface, surface.withheld); }

vec3 with_mirrored(Surface surface, vec3 diffuse, vec3 mirrored) {
    return surface.albedo * diffuse * (1.0 - mirrored_share(surface)) + mirrored * lobe_share(surface, surface.reflectance);
}

// Where the bake has no directions, assuming that more light comes from above lets bumps show in shade.
float bump_shading(Surface surface, vec3 normal) {
    const float evenness = 2.5;  // A bump that faces up gets (2.5 + 1) / (2.5 - 1) times the light of one facing down.
    return NORMAL_TEXTURE != 0 && DIRECTIONAL == 0 ? (evenness + surface.normal.y) / (evenness + normal.y) : 1.0;
}

#if !REFLECTIONS
// `ambient` is the baked irradiance / pi for the unbumped `normal`.
vec3 ambient_reflection(Surface surface, vec3 ambient, vec3 normal) {
    ambient *= bump_shading(surface, normal);
#if SPECULAR
    // What share of the sky is open is guessed from how much of its light arrives. The rest reflects the ambient light.
    float open = clamp(dot(ambient, vec3(1.0)) / max(dot(open_sky_light(normal), vec3(1.0)), 1e-12), 0.0, 1.0);
    vec3 sky = sky_radiance(reflect(-surface.to_eye, surface.normal), surface.roughness * (lighting.sky_levels - 2.0));
    vec3 surroundings = mix(ambient, sky, open * open * (1.0 - surface.roughness * surface.roughness));
    return with_mirrored(surface, ambient, surroundings);
#else
    return surface.albedo * ambient;
#endif
}
#endif
