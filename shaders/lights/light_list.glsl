// The sun, the lamps, and which of those reach each tile of the picture.
#include "forward/camera.glsl"
#include "shadows/map_point.glsl"

#if LAMPS
layout(std430, binding = lights_buffer) readonly buffer Lights { LightUniforms lights[]; };

// Lamps come in groups of 32. For each tile this holds, for each group with lamps that reach it, a bit for each of those
// and the group's first lamp. The list ends with no bits. list_lamps.comp makes it.
layout(std430, binding = tile_lamps_buffer) buffer TileLamps { uvec2 tile_lamps[]; };

int list_start(ivec2 tile) {
    return (tile.y * camera.tiles_per_row + tile.x) * ((camera.lamp_count + 31) / 32 + 1);
}

struct LampList {
    uint bits;  // 0 at the end.
    uint first;
    int index;
};

LampList lamps_at(ivec2 pixel) {
    int index = list_start(pixel / depth_block_size);
    return LampList(tile_lamps[index].x, tile_lamps[index].y, index);
}

// An index into `lights`.
int next_lamp(inout LampList list) {
    int lamp = int(list.first) + max(findLSB(list.bits), 0);
    list.bits &= list.bits - 1u;
    if (list.bits == 0u) {
        ++list.index;
        list = LampList(tile_lamps[list.index].x, tile_lamps[list.index].y, list.index);
    }
    return lamp;
}
#endif

// What a light sends to a point, if nothing is in the way.
struct Incidence {
    vec3 to_light;
    float distance;  // 0 for a directional light.
    float strength;  // Multiplies the intensity.
    bool is_directional;
    bool is_sun;
};

Incidence sun_incidence() {
    return Incidence(-shadow.sun.direction, 0.0, 1.0, true, true);
}

float range_window(LightUniforms light, float distance) {
    float share = light.range > 0.0 ? distance / light.range : 0.0;
    return clamp(1.0 - share * share * share * share, 0.0, 1.0);
}

// The falloff is that of KHR_lights_punctual, as in src/scene/lights.h.
Incidence incidence_of(LightUniforms light, vec3 position) {
    if (DIRECTIONAL_LAMPS != 0 && light.directional != 0) return Incidence(-light.direction, 0.0, 1.0, true, false);
    float distance = max(length(light.position - position), 1e-12);
    vec3 to_light = (light.position - position) / distance;
    float cone = clamp(dot(-to_light, light.direction) * light.cone.x + light.cone.y, 0.0, 1.0);
    float root = cone / max(distance, light.radius);
    return Incidence(to_light, distance, range_window(light, distance) * root * root, false, false);
}
