// The light that a surface of glass lets through. `glass_at` in src/trace/texture_lookup.cpp follows the same rule.
#include "scene/material.glsl"

float transmission_at(vec4 uvs) {
    if (TRANSMISSION_TEXTURE == 0) return material.transmission;
    return material.transmission * texture(transmission_texture, texture_uv(transmission_unit, uvs)).r;
}

// `alpha` is the share of the area that the surface covers.
vec3 glass_transmittance(vec3 base_color, float transmission, float alpha) {
    return mix(vec3(1.0), transmission * base_color, alpha);
}
