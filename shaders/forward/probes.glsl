// Baked light for dynamic models: see ProbeGrid in src/scene/baked/baked_lighting.h.
#include "forward/sky.glsl"

// The cubes' six faces are stacked along z. The walls lie above the first three, along y.
layout(binding = probes_unit) uniform sampler3D probes;

// `cell` counts grid steps from the first probe.
vec4 cube_face(vec3 cell, int face) {
    vec3 size = vec3(textureSize(probes, 0));
    return textureLod(probes, (cell + 0.5 + vec3(0.0, 0.0, float(face) * size.z / 6.0)) / size, 0.0);
}

// Alpha is above 0 if a probe that counts has a wall.
vec4 cube_light(vec3 cell, vec3 normal) {
    vec4 light = vec4(0.0);
    for (int axis = 0; axis < 3; ++axis) {
        light += normal[axis] * normal[axis] * cube_face(cell, 2 * axis + int(normal[axis] < 0.0));
    }
    return light;
}

vec3 probe_light(vec3 position, vec3 normal) {
    ivec3 grid = textureSize(probes, 0) / ivec3(1, 2, 6);
    vec3 cell = clamp((position - lighting.probe_corner) * lighting.probes_per_metre, vec3(0.0), vec3(grid - 1));
    vec4 blended = cube_light(cell, normal);
    if (blended.a == 0.0) return blended.rgb;

    // The plain blend remains only where every probe is hidden. Daylight can be a thousand times a room's light.
    const float hidden_weight = 1e-7;
    const float wall_fade = 0.01;  // Grid steps. A foot that sinks into the floor keeps the probes above that.
    vec4 sum = hidden_weight * vec4(blended.rgb, 1.0);
    for (int corner = 0; corner < 8; ++corner) {
        vec3 probe = floor(cell) + vec3(corner & 1, (corner >> 1) & 1, corner >> 2);
        vec3 shares = 1.0 - abs(cell - probe);
        probe = min(probe, vec3(grid - 1));
        float weight = shares.x * shares.y * shares.z;
        for (int i = 0; i < 3; ++i) {
            vec4 wall = texelFetch(probes, ivec3(probe) + ivec3(0, grid.y, i * grid.z), 0);
            weight *= clamp(1.0 + (wall.w - dot(wall.xyz, cell - probe)) / wall_fade, 0.0, 1.0);
        }
        sum += weight * vec4(cube_light(probe, normal).rgb, 1.0);
    }
    return sum.rgb / sum.a;
}
