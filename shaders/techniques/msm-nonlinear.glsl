// Moments filtered in floats, then quantised non-linearly to 64 bits.
//
//! name = "Moment shadow maps, non-linear storage"
//! storage = "rgba16"
//! linear = false
//! depth_bias = 2
//! moment_bias = 3e-7
//! bleed = 0.02
//! order = 4

#include "lib/moments.glsl"
#include "shadows/stored_texels.glsl"

vec4 encode_depth(float depth, float near_depth) {
    return msm_moments(depth);
}

vec4 pack_texel(vec4 filtered, float moment_bias) {
    return msm_pack_nonlinear(msm_bias_32(filtered, moment_bias));
}

float shadow_intensity(vec4 texel, float depth) {
    return msm_hamburger(msm_unpack_nonlinear(texel, depth), 0.0);
}

Lookup look_up(Receiver receiver, int level) {
    MapPoint point = locate(receiver, level);
    float depth = depth_under_blur(point, shadow.depth_bias);
    ivec2 cell = ivec2(floor(point.texel - 0.5));
    vec2 t = point.texel - 0.5 - vec2(cell);
    vec4 b = mix(mix(msm_unpack_nonlinear(fetched_texel(point, cell), depth),
                     msm_unpack_nonlinear(fetched_texel(point, cell + ivec2(1, 0)), depth), t.x),
                 mix(msm_unpack_nonlinear(fetched_texel(point, cell + ivec2(0, 1)), depth),
                     msm_unpack_nonlinear(fetched_texel(point, cell + ivec2(1, 1)), depth), t.x), t.y);
    float visibility = msm_visibility(msm_hamburger(b, 0.0), shadow.bleed);
    return Lookup(point, fetched_texel(point, ivec2(point.texel)), depth, 0.0, visibility);
}
