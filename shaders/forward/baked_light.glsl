// Sky and bounced light, and the shadowmask m.
// AMBIENT is the lightmap, the probes or the open sky; MASK is the lightmap, the overview map or none.
#include "shadows/map_point.glsl"
#include "forward/sky.glsl"
#include "lib/bicubic.glsl"
#include "lib/moments.glsl"

#define FROM_NOTHING 0
#define FROM_LIGHTMAP 1
#define FROM_PROBES 2
#define FROM_OVERVIEW 3

layout(binding = lightmap_unit) uniform sampler2DArray lightmap;
layout(binding = probes_unit) uniform sampler3D probes;
layout(binding = overview_unit) uniform sampler2DArray overview_map;
layout(std140, binding = overview_block) uniform OverviewBlock { ShadowUniforms overview; };

// The six faces of the ambient cubes are stacked along z.
vec3 probe_light(vec3 position, vec3 normal) {
    vec3 size = vec3(textureSize(probes, 0));
    vec3 grid = size / vec3(1.0, 1.0, 6.0);
    vec3 cell = clamp((position - lighting.probe_corner) * lighting.probes_per_metre, vec3(0.0), grid - 1.0) + 0.5;
    vec3 light = vec3(0.0);
    for (int axis = 0; axis < 3; ++axis) {
        float face = float(2 * axis) + (normal[axis] < 0.0 ? 1.0 : 0.0);
        vec3 place = (cell + vec3(0.0, 0.0, face * grid.z)) / size;
        light += normal[axis] * normal[axis] * textureLod(probes, place, 0.0).rgb;
    }
    return light;
}

// Irradiance / pi. `place` is (u, v, page) in the lightmap.
vec3 ambient_light(vec3 place, vec3 position, vec3 normal) {
#if AMBIENT == FROM_LIGHTMAP
    return BICUBIC != 0 ? sample_b_spline(lightmap, place).rgb : textureLod(lightmap, place, 0.0).rgb;
#elif AMBIENT == FROM_PROBES
    return probe_light(position, normal);
#else
    return open_sky_light(normal);
#endif
}

// Static casters' shade from moment maps that do not follow the camera: a close one where it reaches, else a wide one.
float overview_visibility(Receiver receiver) {
    vec2 texel = (receiver.position.xy - overview.cascades[0].corner) / overview.cascades[0].texel_size;
    float close_depth = (receiver.position.z - overview.cascades[0].depth_centre) * overview.cascades[0].depth_scale;
    bool is_close = all(lessThan(abs(texel / float(overview.resolution) - 0.5), vec2(0.495))) &&
                    close_depth > -0.92 && close_depth < 1.0;
    int layer = is_close ? 0 : overview.cascade_count - 1;
    MapPoint point = locate(receiver, overview.cascades[layer], layer, overview.normal_bias);
    vec4 stored = textureLod(overview_map, vec3(point.texel / float(overview.resolution), layer), 0.0);
    vec4 b = msm_bias_16(msm_dequantize(stored), overview.moment_bias);
    return msm_visibility(msm_hamburger(b, depth_under_blur(point, overview.depth_bias)), overview.bleed);
}

float mask_visibility(vec3 place, Receiver receiver) {
#if MASK == FROM_LIGHTMAP
    return BICUBIC != 0 ? sample_alpha_catmull_rom(lightmap, place) : textureLod(lightmap, place, 0.0).a;
#elif MASK == FROM_OVERVIEW
    return receiver.normal.z < 0.0 ? overview_visibility(receiver) : 0.0;
#else
    return 1.0;
#endif
}
