// Moments filtered in floats, then quantised non-linearly to 64 bits.
#include "lib/moments.glsl"

layout(binding = shadow_map_unit) uniform sampler2DArray shadow_map;

vec4 encode_depth(float depth, int layer) {
    return msm_moments(depth);
}

vec4 pack_texel(vec4 filtered) {
    return msm_pack_nonlinear(msm_bias_32(filtered, shadow.moment_bias));
}

float shadow_intensity(vec4 texel, float depth) {
    return msm_hamburger(msm_unpack_nonlinear(texel, depth), 0.0);
}

vec4 texel_at(ivec2 texel, int layer) {
    return texelFetch(shadow_map, ivec3(clamp(texel, 0, shadow.resolution - 1), layer), 0);
}

Lookup look_up(Receiver receiver, int layer) {
    MapPoint point = locate(receiver, layer);
    float depth = depth_under_blur(point, shadow.depth_bias);
    ivec2 cell = ivec2(floor(point.texel - 0.5));
    vec2 t = point.texel - 0.5 - vec2(cell);
    vec4 b = mix(mix(msm_unpack_nonlinear(texel_at(cell, layer), depth),
                     msm_unpack_nonlinear(texel_at(cell + ivec2(1, 0), layer), depth), t.x),
                 mix(msm_unpack_nonlinear(texel_at(cell + ivec2(0, 1), layer), depth),
                     msm_unpack_nonlinear(texel_at(cell + ivec2(1, 1), layer), depth), t.x), t.y);
    float visibility = msm_visibility(msm_hamburger(b, 0.0), shadow.bleed);
    return Lookup(point, texel_at(ivec2(point.texel), layer), depth, 0.0, visibility);
}
