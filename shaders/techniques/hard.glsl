// One depth comparison (Williams, 1978).
//
//! name = "One depth comparison: stepped edges"
//! storage = "depth"
//! depth_bias = 1.8
//! normal_bias = 0.2
//! order = 10

#include "shadows/depth_lookup.glsl"

Lookup look_up(Receiver receiver, int level) {
    MapPoint point = locate(receiver, level);
    vec4 texel = vec4(depth_at(point, point.texel), 0.0, 0.0, 0.0);
    const float half_diagonal = 0.7;  // The farthest that a point lies from its texel's centre.
    float depth = max(biased_depth(point, half_diagonal, shadow.depth_bias), nearest_receiver_depth);
    return Lookup(point, texel, depth, 0.5, 1.0 - shadow_intensity(texel, depth));
}
