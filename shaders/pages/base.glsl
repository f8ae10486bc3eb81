// The base: coarse pages of raw depth, with about one sample for each pixel. It finds corners, and the static casters'
// also tells where a fine page is needed. Each texel holds its four samples of the opaque casters. The first one's
// lowest bit says that a caster which light passes through lies before one of them. All lengths here are in its texels.
#include "shadows/map_point.glsl"

layout(binding = base_pages_unit) uniform sampler2DArray base_texels;

Receiver in_base(Receiver receiver) {
    float unit = receiver.grid.unit;
    receiver.grid = shadow.base_pages;
    if (!receiver.is_perspective) receiver.grid.unit = unit;
    receiver.kind += base_page;
    return receiver;
}

bool is_absent_from(int kind) {
    return (kind & dynamic_page) != DYNAMIC_RECEIVER * dynamic_page;
}

struct BaseVerdict {
    int need;               // `seen_lit`, `seen_dark` or `seen_in_doubt`.
    bool has_contact;       // A caster lies so close before the point that a filter's bias lets light through.
    bool is_unlit;          // No light reaches the point's own plane nearby,
    bool is_unreached;      // nor any surface just behind it. With contact, that is a closed corner.
    bool is_behind_crease;  // See `lies_behind_crease`.
};

struct BaseTexel {
    bool is_veiled;
    vec2 offset;  // Of its centre from the point.
    vec4 gaps;    // By which its samples lie before the point,
    vec4 before;  // and before the point's plane.
};

// From their texel's centre. They form a square.
mat2x4 sample_places() {
    return mat2x4(shadow.detail.sample_x, shadow.detail.sample_y);
}

float least_of(vec4 values) {
    return min(min(values.x, values.y), min(values.z, values.w));
}

BaseTexel against_plane(BaseTexel texel, vec2 gradient) {
    texel.before = texel.gaps + sample_places() * gradient + dot(gradient, texel.offset);
    return texel;
}

// The pages' apron allows a shift of up to 2.
BaseTexel base_texel(MapPoint point, vec2 gradient, vec2 shift) {
    vec2 texel = floor(point.texel + shift);
    vec4 stored = texelFetch(base_texels, slot_corner(point) + ivec3(texel, 0), 0);
    vec4 gaps = (0.5 * point.depth + 0.5 - stored) * shadow.base_pages.box_depth;
    bool is_veiled = (int(stored.x * 65535.0 + 0.5) & 1) != 0;
    return against_plane(BaseTexel(is_veiled, texel + 0.5 - point.texel, gaps, gaps), gradient);
}

// A gap between layers, or between smooth shapes, can be too small to hold a sample. But the samples round it lie in no
// one plane. From farther off, the light's own size spreads such a gap's light over more than a texel, and dims it.
bool may_hide_gap(BaseTexel texel, float light_radius) {
    const float tolerance = 0.075;  // A step of 0.3, or ten times the rounding.
    mat2x4 places = sample_places();
    vec2 rise = texel.gaps * places / dot(places[0], places[0]);
    float off_plane = texel.gaps.x - dot(texel.gaps, vec4(0.25)) - (places * rise).x;
    return abs(off_plane) > tolerance && 2.0 * light_radius * least_of(texel.gaps) < 1.0;
}

// At the foot of a thin wall, the samples round a point also show the lit side. But a texel a little farther up the
// wall gives its plane. If the eye is behind that, so is all that it sees of the crease.
bool lies_behind_crease(BaseTexel own, BaseTexel wall, vec2 gradient, vec3 to_eye) {
    const float tolerance = 0.1;
    // From the crease, towards the dark side. The eye can see over a narrow ledge, so little of the lit side is taken.
    vec2 band = vec2(-0.3 / length(vec3(gradient, 1.0)), 2.0);
    mat2x4 places = sample_places();
    vec2 rise = wall.before * places / dot(places[0], places[0]);
    float mean = dot(wall.before, vec4(0.25));
    float gap = mean - dot(rise, wall.offset);
    bool is_plane = least_of(wall.before) > tolerance && abs(wall.before.x - mean - (places * rise).x) < tolerance;
    bool is_closed = least_of(max(own.before, 0.0) - gap - dot(rise, own.offset) - places * rise) > -3.0 * tolerance;
    return is_plane && is_closed && to_eye.z > dot(gradient - rise, to_eye.xy) &&
           gap > band.x * length(rise) && gap < band.y * length(rise);
}

const float no_mask = 0.5;  // In place of a shadowmask's value: neither dark nor lit.

bool is_dark_mask(float mask) {
    return mask < 0.002;
}

// From the point's own texel, and a second if that is lit. If they leave doubt, or are lit where the mask is dark, it
// takes the four round the point. `to_eye` is in light space.
BaseVerdict judge_by_base(Receiver receiver, vec3 to_eye, float mask) {
    receiver = in_base(receiver);
    MapPoint point = place_in_pages(receiver, receiver.base_level, 0.0);
    point.slot = slot_of(key_of(receiver, point));
    if (point.slot < 0) return BaseVerdict(seen_in_doubt, false, false, false, false);

    // For a surface that is not in this base, its slope is no guide to the samples, and any of them behind it is light.
    bool is_absent = is_absent_from(receiver.kind);
    vec2 gradient = is_absent ? vec2(0.0) : receiver.gradient;
    // Simpler casters stray by up to 0.15 along the normal. In a lamp's space, a plane is curved.
    float secant = length(vec3(gradient, 1.0));
    float tolerance = 0.2 * secant + (receiver.is_perspective ? secant * secant * point.texel_size : 0.0);
    float rounding = 0.02 + 0.01 * secant;  // To 16 bits, and of vertices by the rasteriser.
    // A hollow's simpler caster lies before all of it. So does the other face of a corner, but there the mask is dark.
    float own_reach = mask > 0.9 ? tolerance : rounding;
    // Techniques leak within a few texels of a caster, and between layers of casters. Fine pages flatten those that
    // lie farther off into one layer.
    float contact_gap = 3.0 + 1.5 * point.slope;
    const float flattened_gap = 64.0;
    const float far_away = 1e9;
    // One that casts no shadow may be missing too, or may lie on a caster, as a decal does.
    float past_the_edge = is_absent || RECEIVER_CASTS == 0 ? far_away : 4.0;

    vec2 towards_point = vec2(greaterThan(fract(point.texel), vec2(0.5))) * 2.0 - 1.0;
    BaseTexel own;
    bool is_veiled = false;
    float least_before = far_away;  // Of the samples that lie before the point's plane,
    vec2 to_casters = vec2(0.0);    // and the way to them.
    float on_plane = 0.0;           // Samples on that plane,
    float near_plane = 0.0;         // and also on a face just round its edge.
    int need = 0;
    int tap = 0;
    do {
        vec2 corner = vec2(tap & 1, (tap ^ tap >> 1) & 1);  // The diagonal one is second.
        BaseTexel texel = base_texel(point, gradient, towards_point * corner);
        if (tap == 0) own = texel;
        is_veiled = is_veiled || texel.is_veiled;
        bvec4 is_before = greaterThan(texel.before, vec4(tolerance));
        least_before = min(least_before, least_of(mix(vec4(far_away), texel.before, is_before)));
        to_casters += vec4(is_before) * sample_places() + dot(vec4(is_before), vec4(1.0)) * towards_point * (corner - 0.5);
        on_plane += dot(step(abs(texel.before), vec4(0.25 * tolerance)), vec4(1.0));
        near_plane += dot(step(-past_the_edge, texel.before), step(texel.before, vec4(own_reach)));

        vec4 gaps = min(texel.gaps, flattened_gap);
        bool is_dark = least_of(gaps) > max(contact_gap, -0.8 * least_of(-gaps)) && shadow.detail.may_skip_dark != 0 &&
                       !may_hide_gap(texel, receiver.light_radius);
        bool is_lit = !any(is_before) && shadow.detail.may_skip_lit != 0;
        need |= is_lit ? seen_lit : is_dark ? seen_dark : seen_in_doubt;
        // Lit texels with few samples on the point's plane may lie just past a corner.
    } while (++tap < 4 && (need == seen_in_doubt || (need == seen_lit && (tap < 2 || on_plane < 4.0 || is_dark_mask(mask)))));

    // A veil has no samples of its own, so their lack does not show that it is dark.
    if (RECEIVER_IS_VEIL != 0 && is_veiled) least_before = far_away;
    // Fewer samples than this may lie in the corner itself, or across a wall.
    float strays = is_absent ? 1.0 : (least_of(own.before) > tolerance ? 4.0 : 2.0);
    bool has_contact = shadow.detail.may_skip_dark != 0 && least_before < 2.0 * contact_gap;
    bool is_behind_crease = false;
    if (has_contact) {
        // A moving wall ends at the floor's true plane, though the floor is not in its base.
        BaseTexel wall = base_texel(point, receiver.gradient, 1.75 * to_casters / max(length(to_casters), 1e-3));
        is_behind_crease = lies_behind_crease(against_plane(own, receiver.gradient), wall, receiver.gradient, to_eye);
    }
    return BaseVerdict(is_veiled ? seen_in_doubt : need, has_contact, on_plane <= strays,
                       least_before < far_away && near_plane < strays, is_behind_crease);
}
