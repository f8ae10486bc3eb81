// Reads the fog's own shadow maps. The sun's other maps will not do, since they exist only where surfaces are seen.
#include "fog/medium.glsl"

layout(binding = fog_map_unit) uniform sampler2DArray fog_maps;

const float no_caster_z = 1e12;

// The z of the first caster on the sun's ray through `place`.
float first_caster_z(vec2 place) {
    float side = float(textureSize(fog_maps, 0).x);
    vec2 inner = fog.inner_map.eye_texel + place * fog.inner_map.texels_per_metre;
    vec2 outer = fog.outer_map.eye_texel + place * fog.outer_map.texels_per_metre;
    bool is_inner = min(inner.x, inner.y) >= 0.0 && max(inner.x, inner.y) < side;
    // Fog lies outside the outer map only where that holds the whole scene, and so has an empty border.
    ivec3 texel = is_inner ? ivec3(inner, fog.inner_map.layer)
                           : ivec3(clamp(outer, 0.0, side - 1.0), fog.outer_map.layer);
    float depth = texelFetch(fog_maps, texel, 0).r;
    return depth < 1.0 ? fog.map_near_z + depth * fog.map_depth : no_caster_z;
}
