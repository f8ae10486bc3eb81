// The sun, the lamps, and which of those reach each tile of the picture.
#include "forward/camera.glsl"
#include "lights/tile_lists.glsl"
#include "shadows/map_point.glsl"

#if LAMPS
layout(std430, binding = lights_buffer) readonly buffer Lights { LightUniforms lights[]; };

TileList lamps_at(ivec2 pixel) {
    return list_from(lamp_list_start(pixel / depth_block_size));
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

// The falloff is that of KHR_lights_punctual, as in src/scene/light/lights.h.
Incidence incidence_of(LightUniforms light, vec3 position) {
    if (DIRECTIONAL_LAMPS != 0 && light.directional != 0) return Incidence(-light.direction, 0.0, 1.0, true, false);
    float distance = max(length(light.position - position), 1e-12);
    vec3 to_light = (light.position - position) / distance;
    float cone = clamp(dot(-to_light, light.direction) * light.cone.x + light.cone.y, 0.0, 1.0);
    float root = cone / max(distance, light.radius);
    return Incidence(to_light, distance, range_window(light, distance) * root * root, false, false);
}
