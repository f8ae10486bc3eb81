// One depth comparison (Williams, 1978).
#include "shadows/depth_lookup.glsl"

Lookup look_up(Receiver receiver, int layer) {
    MapPoint point = locate(receiver, layer);
    vec4 texel = vec4(depth_at(point.texel, layer), 0.0, 0.0, 0.0);
    float depth = max(biased_depth(point, 0.7, shadow.depth_bias), -0.96);
    return Lookup(point, texel, depth, 0.5, 1.0 - shadow_intensity(texel, depth));
}
