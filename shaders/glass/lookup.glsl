// The colour that glass gives the light at a receiver. It multiplies the visibility that any technique finds.
#include "glass/texels.glsl"
#include "shadows/map_point.glsl"

layout(binding = glass_map_image, rgba16) readonly uniform image2DArray glass_map;  // Of the cascades.
layout(binding = page_glass_image, rgba16) readonly uniform image2DArray page_glass;

vec4 glass_texel(ivec3 texel) {
    return uses_pages() ? imageLoad(page_glass, texel) : imageLoad(glass_map, texel);
}

// Bilinear, with a comparison for each texel, since the mean of two depths is no pane. `corner` is where the point's
// map begins, in the shadow map's texels, with its layer, and `resolution` is that of the shadow maps' layers.
vec3 tint_in(int resolution, ivec3 corner, MapPoint point, vec2 gradient) {
    const vec2 bias = vec2(1.0, 1.5);  // Texels, and texels per unit of slope. Keeps a pane from tinting itself.
    int side = (resolution + 1) / 2;
    vec2 place = 0.5 * point.texel - 0.5;
    vec2 cell = floor(place);
    vec3 absorbed = vec3(0.0);
    for (int tap = 0; tap < 4; ++tap) {
        vec2 centre = cell + vec2(tap & 1, tap >> 1);
        vec2 weights = 1.0 - abs(place - centre);
        float texels = min(dot(gradient, 2.0 * (centre - place)), 0.0) - bias.x - bias.y * point.slope;
        float depth = max(point.depth + texels * point.depth_per_texel, nearest_receiver_depth);
        depth = glass_depth(depth) - glass_depth_step;

        ivec3 texel = ivec3(clamp(corner.xy / 2 + ivec2(centre), 0, side - 1), corner.z);
        vec4 first = glass_texel(texel);
        vec3 passed = vec3(1.0);
        if (depth > first.a) {
            vec4 total = glass_texel(texel + ivec3(0, side, 0));
            passed = depth > total.a ? total.rgb : first.rgb;
        }
        absorbed += weights.x * weights.y * (1.0 - passed);
    }
    return 1.0 - absorbed;  // Exactly 1 where there is no glass.
}

vec3 level_tint(Receiver receiver, int level) {
    MapPoint point = locate(receiver, level);
    if (point.slot < 0) return vec3(1.0);
    ivec3 corner = uses_pages() ? slot_corner(point) : ivec3(0, 0, level);
    int resolution = uses_pages() ? page_pool_side : shadow.resolution;
    return tint_in(resolution, corner, point, receiver.gradient);
}

// From one level, or from two within the band where they blend.
vec3 blended_tint(Receiver receiver, LevelChoice choice) {
    vec3 tint = vec3(0.0);
    int last = choice.next_share > 0.0 ? choice.level + 1 : choice.level;
    int level = choice.level;
    do {
        tint = mix(tint, level_tint(receiver, level), level == choice.level ? 1.0 : choice.next_share);
    } while (++level <= last);
    return tint;
}
