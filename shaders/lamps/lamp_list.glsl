// The lamps, and which of them reach each tile of the picture. src/render/lamps/lamp_culling.h makes the lists.
#include "common/uniforms.glsl"

layout(std140, binding = lamp_block) uniform LampBlock { LampUniforms lamps; };
layout(std430, binding = lights_buffer) readonly buffer Lights { LightUniforms lights[]; };

// For each tile and one more, the index at which its list starts in this same array; then the lists.
layout(std430, binding = tile_lamps_buffer) readonly buffer TileLamps { int tile_lamps[]; };

struct LampList {
    int first;
    int count;  // With the unbounded lamps.
};

LampList lamps_at(ivec2 pixel) {
    int tile = pixel.y / depth_block_size * lamps.tiles_per_row + pixel.x / depth_block_size;
    int first = tile_lamps[tile];
    return LampList(first, lamps.unbounded_count + tile_lamps[tile + 1] - first);
}

// An index into `lights`.
int lamp_in(LampList list, int i) {
    return i < lamps.unbounded_count ? i : tile_lamps[list.first + i - lamps.unbounded_count];
}

// What a lamp sends to a point, if nothing is in the way.
struct Incidence {
    vec3 to_light;
    float distance;  // 0 for a directional light.
    float strength;  // Multiplies the intensity.
};

bool is_directional(LightUniforms light) {
    return DIRECTIONAL_LAMPS != 0 && light.directional != 0;
}

// The falloff is that of KHR_lights_punctual, as in src/scene/lights.h.
Incidence incidence_of(LightUniforms light, vec3 position) {
    if (is_directional(light)) return Incidence(-light.direction, 0.0, 1.0);
    float distance = max(length(light.position - position), 1e-12);
    vec3 to_light = (light.position - position) / distance;
    float share = light.range > 0.0 ? distance / light.range : 0.0;
    float window = clamp(1.0 - share * share * share * share, 0.0, 1.0);
    float cone = clamp(dot(-to_light, light.direction) * light.cone.x + light.cone.y, 0.0, 1.0);
    float root = cone / max(distance, light.radius);
    return Incidence(to_light, distance, window * root * root);
}
