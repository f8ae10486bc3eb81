// The base: coarse pages of the static casters' raw depth, with about one sample for each pixel. It tells where a fine
// page is needed. Each texel holds its four samples, or 0 for one that first meets a caster which light passes through.
#include "shadows/map_point.glsl"

layout(binding = base_pages_unit) uniform sampler2DArray base_texels;

Receiver in_base(Receiver receiver) {
    float unit = receiver.grid.unit;
    receiver.grid = shadow.base_pages;
    receiver.grid.unit = unit;
    receiver.kind = base_page;
    return receiver;
}

struct BaseVerdict {
    int need;  // `seen_lit`, `seen_dark` or `seen_in_doubt`.
    // A caster lies so close before the point that a filter's bias lets light through, yet no light reaches the
    // point's own plane anywhere nearby. That is a closed corner, and not the edge of a shadow.
    bool is_in_corner;
    bool may_be_in_corner;  // The same, although light reaches some surface just behind that plane.
    bool is_unreached;      // The same, however far before the point the caster lies.
    bool has_contact;       // Such a caster is there, wherever the light goes.
};

float least_of(vec4 values) {
    return min(min(values.x, values.y), min(values.z, values.w));
}

// From the four samples of the point's own texel or, if they leave doubt, from the 16 round it. With `looks_round`, a
// lit texel does too. All lengths are in the
// base's texels.
BaseVerdict judge_by_base(Receiver receiver, bool looks_round) {
    receiver = in_base(receiver);
    MapPoint point = place_in_pages(receiver, receiver.base_level, 0.0);
    point.slot = slot_of(key_of(receiver, point));

    // Simpler casters stray by up to 0.15 along the normal. In a lamp's space, a plane is curved.
    float secant = sqrt(1.0 + point.slope * point.slope);
    float tolerance = 0.2 * secant + (receiver.is_perspective ? secant * secant * point.texel_size : 0.0);
    // Techniques leak within a few texels of a caster, and between layers of casters. Fine pages flatten those that
    // lie farther off into one layer.
    float contact_gap = 3.0 + 1.5 * point.slope;
    const float flattened_gap = 64.0;
    const float past_the_edge = 4.0;
    const float far_away = 1e9;

    vec4 plane = receiver.gradient.x * shadow.detail.sample_x + receiver.gradient.y * shadow.detail.sample_y;
    vec2 towards_point = vec2(greaterThan(fract(point.texel), vec2(0.5))) * 2.0 - 1.0;
    bool is_known = point.slot >= 0;
    float least_before = far_away;  // Of the samples that lie before the point's plane.
    float on_plane = 0.0;           // Samples on that plane,
    float near_plane = 0.0;         // and also on a face just round its edge.
    float strays = 2.0;             // Fewer such samples than this may lie in the corner itself, or across a wall.
    int need = 0;
    int tap = 0;
    do {
        vec2 texel = floor(point.texel) + towards_point * vec2(tap & 1, tap >> 1);
        vec4 stored = texelFetch(base_texels, slot_corner(point) + ivec3(texel, 0), 0);
        vec4 gaps = (0.5 * point.depth + 0.5 - stored) * receiver.grid.box_depth;
        vec4 before = gaps + plane + dot(receiver.gradient, texel + 0.5 - point.texel);
        bvec4 is_before = greaterThan(before, vec4(tolerance));
        least_before = min(least_before, least_of(mix(vec4(far_away), before, is_before)));
        vec4 is_not_before = step(before, vec4(0.25 * tolerance));
        on_plane += dot(step(-0.25 * tolerance, before), is_not_before);
        near_plane += dot(step(-past_the_edge, before), is_not_before);
        if (tap == 0 && all(is_before)) strays = 4.0;
        is_known = is_known && least_of(stored) > 0.0;

        gaps = min(gaps, flattened_gap);
        bool is_dark = least_of(gaps) > max(contact_gap, -0.8 * least_of(-gaps)) && shadow.detail.may_skip_dark != 0;
        bool is_lit = !any(is_before) && shadow.detail.may_skip_lit != 0;
        need |= is_known && is_lit ? seen_lit : is_known && is_dark ? seen_dark : seen_in_doubt;
        // A lit texel with few samples on the point's plane may lie just past a corner.
    } while (++tap < 4 && is_known && (need == seen_in_doubt || (need == seen_lit && (on_plane < 2.0 || looks_round))));

    bool has_contact = is_known && shadow.detail.may_skip_dark != 0 && least_before < 2.0 * contact_gap;
    return BaseVerdict(need, has_contact && near_plane < strays, has_contact && on_plane <= strays,
                       is_known && least_before < far_away && near_plane < strays, has_contact);
}
