// Sky and bounced light, from the lightmap, the probes or the open sky; and the shadowmask, from the lightmap or from
// the maps of the whole scene.
#include "shadows/map_point.glsl"
#include "forward/visibility.glsl"
#include "forward/lamp_masks.glsl"
#include "forward/sky.glsl"
#include "lib/bicubic.glsl"
#include "lib/moments.glsl"

layout(binding = lightmap_unit) uniform sampler2DArray lightmap;
layout(binding = shadowmask_unit) uniform sampler2DArray shadowmask;  // In alpha: the fine mask, or the lightmap again.
layout(binding = probes_unit) uniform sampler3D probes;
layout(binding = scene_maps_unit) uniform sampler2DArray scene_map_texels;
layout(binding = shadowmask_tint_unit) uniform sampler2DArray shadowmask_tint;
layout(binding = scene_glass_unit) uniform sampler2DArray scene_glass;
layout(std140, binding = scene_maps_block) uniform SceneMapsBlock { ShadowUniforms scene_maps; };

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
#if AMBIENT_FROM_LIGHTMAP
    return BICUBIC != 0 ? sample_b_spline(lightmap, place).rgb : textureLod(lightmap, place, 0.0).rgb;
#elif AMBIENT_FROM_PROBES
    return probe_light(position, normal);
#else
    return open_sky_light(normal);
#endif
}

// The static casters' shadow, from moment maps that do not follow the camera: the detailed one where it reaches, and
// otherwise the one of the whole scene.
Visibility scene_map_visibility(Receiver receiver) {
    const float usable_half_width = 0.495;  // Clear of the border, where the blur has nothing to read,
    const float usable_from_depth = -0.92;  // and of the pancaked casters.
    MapPoint detailed = locate_in_cascade(receiver, scene_maps.cascades[0], 0, 0.0);
    bool is_inside = all(lessThan(abs(detailed.texel / float(scene_maps.resolution) - 0.5), vec2(usable_half_width)));
    is_inside = is_inside && detailed.depth > usable_from_depth && detailed.depth < 1.0;
    int layer = is_inside ? 0 : scene_maps.cascade_count - 1;
    MapPoint point = locate_in_cascade(receiver, scene_maps.cascades[layer], layer, scene_maps.normal_bias);
    vec4 stored = textureLod(scene_map_texels, vec3(point.texel / float(scene_maps.resolution), layer), 0.0);
    vec4 b = msm_bias_16(msm_dequantize(stored), scene_maps.moment_bias);
    float seen = msm_visibility(msm_hamburger(b, depth_under_blur(point, scene_maps.depth_bias)), scene_maps.bleed);
#if GLASS_CASTERS
    return seen * tint_in(scene_glass, scene_maps.resolution, ivec3(0, 0, layer), point, receiver.gradient);
#else
    return seen;
#endif
}

// The fine mask has no mipmaps, and would shimmer where a pixel spans several of its texels. The lightmap's alpha is
// the same mask at a lower density, and takes over there. `pixel_width` is in UV.
float baked_mask(vec3 place, vec2 pixel_width) {
    const vec2 fade_texels = vec2(2.0, 4.0);  // Of the fine mask, in a pixel.
    float fine = BICUBIC != 0 ? sample_alpha_catmull_rom(shadowmask, place) : textureLod(shadowmask, place, 0.0).a;
    ivec2 size = textureSize(shadowmask, 0).xy;
    if (size == textureSize(lightmap, 0).xy) return fine;
    vec2 texels = pixel_width * vec2(size);
    float coarse_share = smoothstep(fade_texels.x, fade_texels.y, sqrt(texels.x * texels.y));
    return mix(fine, textureLod(lightmap, place, 0.0).a, coarse_share);
}

// Its mipmaps end at the lightmap's density.
vec3 baked_tint(vec3 place, vec2 pixel_width) {
    vec2 texels = pixel_width * vec2(textureSize(shadowmask_tint, 0).xy);
    return textureLod(shadowmask_tint, place, 0.5 * log2(max(0.5 * texels.x * texels.y, 1.0))).rgb;
}

Visibility mask_visibility(vec3 place, vec2 pixel_width, Receiver receiver) {
#if MASK_TINT
    return baked_mask(place, pixel_width) * baked_tint(place, pixel_width);
#elif MASK_FROM_LIGHTMAP
    return Visibility(baked_mask(place, pixel_width));
#elif MASK_FROM_SCENE_MAPS
    return receiver.normal.z < 0.0 ? scene_map_visibility(receiver) : unlit;
#else
    return fully_lit;
#endif
}
