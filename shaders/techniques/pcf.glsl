// Percentage-closer filtering (Reeves, Salesin and Cook, 1987) with the same Gaussian as the moment maps.
// Each bilinear comparison covers two texels a side, so 9 x 9 taps take 25.
//
//! name = "Percentage-closer filtering of raw depth"
//! storage = "depth"
//! depth_bias = 1.8
//! normal_bias = 0.1
//! order = 6

#include "shadows/depth_lookup.glsl"
#include "shadows/gaussian.glsl"

const int pair_count = blur_radius + 1;
const float nearest_reference = 0.01;  // Keeps every tap behind the pancaked casters, which lie at 0 in the buffer.

Lookup look_up(Receiver receiver, int level) {
    MapPoint point = locate(receiver, level);
    float depth = max(biased_depth(point, 1.0, shadow.depth_bias), nearest_receiver_depth);
    float gaussian[BLUR_TAPS];
    gaussian_weights(point.sigma, gaussian);

    vec2 t = fract(point.texel - 0.5);
    vec2 weights[pair_count];
    vec2 offsets[pair_count];
    for (int i = 0; i < pair_count; ++i) {
        float before = i > 0 ? gaussian[max(2 * i - 1, 0)] : 0.0;
        float after = i < blur_radius ? gaussian[min(2 * i + 1, BLUR_TAPS - 1)] : 0.0;
        vec2 second = mix(vec2(after), vec2(gaussian[2 * i]), t);
        weights[i] = mix(vec2(gaussian[2 * i]), vec2(before), t) + second;
        offsets[i] = float(2 * i - blur_radius) - t + second / max(weights[i], 1e-20);
    }

    float buffer_depth = buffer_from_depth(depth, point.near_depth);
    float visibility = 0.0;
    for (int y = 0; y < pair_count; ++y) {
        for (int x = 0; x < pair_count; ++x) {
            vec2 offset = vec2(offsets[x].x, offsets[y].y);
            // The buffer spans half of the depths' range.
            float reference = max(buffer_depth + 0.5 * plane_offset(receiver, point, offset), nearest_reference);
            visibility += weights[x].x * weights[y].y * lit_share(point, point.texel + offset, reference);
        }
    }
    return Lookup(point, vec4(depth_at(point, point.texel), 0.0, 0.0, 0.0), depth, 0.0, visibility);
}
