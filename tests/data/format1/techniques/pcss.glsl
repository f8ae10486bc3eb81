// Percentage-closer soft shadows (Fernando, 2005): PCSS_TAPS taps for each blocker search, and to filter.
//
//! name = "Percentage-closer soft shadows"
//! storage = "depth"
//! soft = true
//! depth_bias = 1.5
//! normal_bias = 0.2
//! order = 7

#include "common/maths.glsl"
#include "shadows/depth_lookup.glsl"

// Vogel's spiral covers the unit disc evenly. `turn` scales and rotates it, which trades bands for fine noise.
vec2 disc_tap(int index, mat2 turn) {
    const float golden_angle = 2.39996323;
    float angle = golden_angle * float(index);
    return turn * (sqrt((float(index) + 0.5) / float(PCSS_TAPS)) * vec2(cos(angle), sin(angle)));
}

// A random rotation for each quarter of a texel. It is fixed to the map, so it stays put as the camera moves.
mat2 turn_at(MapPoint point) {
    float angle = 2.0 * pi * gradient_noise(floor(4.0 * point.texel));
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

float blocker_depth(Receiver receiver, MapPoint point, float radius, float deepest) {
    mat2 turn = turn_at(point) * radius;
    float depth = biased_depth(point, 1.0, shadow.depth_bias);
    vec2 found = vec2(point.depth, 1.0) * 1e-6;  // With no blocker, the mean is the receiver's own depth.
    for (int i = 0; i < PCSS_TAPS; ++i) {
        vec2 offset = disc_tap(i, turn);
        float blocker = depth_at(point, point.texel + offset);
        if (blocker < min(depth + plane_offset(receiver, point, offset), deepest)) found += vec2(blocker, 1.0);
    }
    return found.x / found.y;
}

Lookup filter_disc(Receiver receiver, MapPoint point, float radius, float deepest) {
    mat2 turn = turn_at(point) * radius;
    float depth = min(biased_depth(point, 1.0, shadow.depth_bias), deepest);
    float lit = 0.0;
    for (int i = 0; i < PCSS_TAPS; ++i) {
        vec2 offset = disc_tap(i, turn);
        float reference = buffer_from_depth(depth + plane_offset(receiver, point, offset), point.near_depth);
        lit += lit_share(point, point.texel + offset, reference);
    }
    vec4 texel = vec4(depth_at(point, point.texel), 0.0, 0.0, 0.0);
    return Lookup(point, texel, depth, radius, lit / float(PCSS_TAPS));
}

// The taps cover any radius up to the widest that a level serves, so no levels are blended.
float lod_for_radius(float radius) {
    return ceil(log2(radius));
}

const float search_reach = 1.0;
const float filter_reach = 1.0;

#include "shadows/soft_lookup.glsl"
