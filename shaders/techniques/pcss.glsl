// Percentage-closer soft shadows (Fernando, 2005): PCSS_TAPS taps to find the blockers, and as many to filter.
#include "common/depth_lookup.glsl"

// Vogel's spiral covers the unit disc evenly. `turn` rotates it, which trades bands for fine noise.
vec2 disc_tap(int index, mat2 turn) {
    float angle = 2.39996323 * float(index);
    return turn * (sqrt((float(index) + 0.5) / float(PCSS_TAPS)) * vec2(cos(angle), sin(angle)));
}

// The mean distance in metres to what lies in front of the receiver.
float blocker_distance(Receiver receiver, int layer, float metres, mat2 turn) {
    layer = cascade_for_radius(layer, metres);
    MapPoint point = locate(receiver, shadow.cascades[layer], layer, 0.0);
    float radius = min(metres / shadow.cascades[layer].texel_size, float(widest_soft_radius));
    float depth = biased_depth(point, 1.0, shadow.depth_bias);
    vec2 found = vec2(0.0, 1e-6);
    for (int i = 0; i < PCSS_TAPS; ++i) {
        vec2 offset = radius * disc_tap(i, turn);
        float blocker = depth_at(point.texel + offset, layer);
        if (blocker < depth + plane_offset(receiver, point, offset)) found += vec2(point.depth - blocker, 1.0);
    }
    return found.x / found.y / shadow.cascades[layer].depth_scale;
}

Lookup look_up(Receiver receiver, int layer) {
    // Interleaved gradient noise (Jimenez, 2014), fixed to the map so that it stays put as the camera moves.
    vec2 cell = floor(4.0 * receiver.position.xy / shadow.cascades[layer].texel_size);
    float angle = 6.2831853 * fract(52.9829189 * fract(dot(cell, vec2(0.06711056, 0.00583715))));
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));

    float penumbra = shadow.sun_radius * blocker_distance(receiver, layer, shadow.widest_penumbra, turn);
    layer = cascade_for_radius(layer, penumbra);
    MapPoint point = locate(receiver, layer);
    float radius = clamp(penumbra / shadow.cascades[layer].texel_size, 0.7, float(widest_soft_radius));
    float depth = biased_depth(point, 1.0, shadow.depth_bias);
    float visibility = 0.0;
    for (int i = 0; i < PCSS_TAPS; ++i) {
        vec2 offset = radius * disc_tap(i, turn);
        float reference = buffer_from_depth(depth + plane_offset(receiver, point, offset), layer);
        visibility += lit_share(point.texel + offset, layer, reference);
    }
    return Lookup(point, vec4(depth_at(point.texel, layer), 0.0, 0.0, 0.0), depth, radius, visibility / float(PCSS_TAPS));
}
