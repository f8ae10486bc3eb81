// Percentage-closer soft shadows (Fernando, 2005): PCSS_TAPS taps for each blocker search, and to filter.
#include "shadows/depth_lookup.glsl"

// Vogel's spiral covers the unit disc evenly. `turn` scales and rotates it, which trades bands for fine noise.
vec2 disc_tap(int index, mat2 turn) {
    float angle = 2.39996323 * float(index);
    return turn * (sqrt((float(index) + 0.5) / float(PCSS_TAPS)) * vec2(cos(angle), sin(angle)));
}

// By interleaved gradient noise (Jimenez, 2014), fixed to the map so that it stays put as the camera moves.
mat2 turn_at(MapPoint point) {
    float angle = 6.2831853 * fract(52.9829189 * fract(dot(floor(4.0 * point.texel), vec2(0.06711056, 0.00583715))));
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

float blocker_depth(Receiver receiver, MapPoint point, float radius, float deepest) {
    mat2 turn = turn_at(point) * radius;
    float depth = biased_depth(point, 1.0, shadow.depth_bias);
    float nearest = shadow.cascades[point.layer].nearest_depth;
    vec2 found = vec2(point.depth, 1.0) * 1e-6;
    for (int i = 0; i < PCSS_TAPS; ++i) {
        vec2 offset = disc_tap(i, turn);
        float blocker = mix(nearest, 1.0, stored_depth(point.texel + offset, point.layer));
        if (blocker < min(depth + plane_offset(receiver, point, offset), deepest)) found += vec2(blocker, 1.0);
    }
    return found.x / found.y;
}

Lookup filter_disc(Receiver receiver, MapPoint point, float radius, float deepest) {
    mat2 turn = turn_at(point) * radius;
    float depth = min(biased_depth(point, 1.0, shadow.depth_bias), deepest);
    float nearest = shadow.cascades[point.layer].nearest_depth;
    float lit = 0.0;
    for (int i = 0; i < PCSS_TAPS; ++i) {
        vec2 offset = disc_tap(i, turn);
        float reference = (depth + plane_offset(receiver, point, offset) - nearest) / (1.0 - nearest);
        lit += lit_share(point.texel + offset, point.layer, reference);
    }
    vec4 texel = vec4(depth_at(point.texel, point.layer), 0.0, 0.0, 0.0);
    return Lookup(point, texel, depth, radius, lit / float(PCSS_TAPS));
}

#include "shadows/soft_lookup.glsl"
