// Moment soft shadows (Peters, Muenstermann, Wetzstein and Klein, JCGT 6(1), 2017): blocker searches and a filter whose
// cost does not grow with the penumbra. On cascades each reads one box of a summed-area table. On pages a search is
// one fetch and the filter is seven, from a level whose texels suit the penumbra.
//
//! name = "Moment shadow maps, hard at contact"
//! storage = "summed_area"
//! soft = true
//! depth_bias = 1.1
//! moment_bias = 2e-5
//! bleed = 0.02
//! order = 5

#include "lib/moments.glsl"
#include "lib/summed_area.glsl"
#include "shadows/stored_texels.glsl"

// A piecewise linear log2, for values from 1 on. It is the float's own bit pattern, so it costs next to nothing.
const float mantissa_steps = 8388608.0;

float octaves(float value) {
    return float(floatBitsToInt(value) - floatBitsToInt(1.0)) / mantissa_steps;
}

float from_octaves(float count) {
    return intBitsToFloat(int(count * mantissa_steps) + floatBitsToInt(1.0));
}

// Moments bound the shadow under any increasing function of depth. This one gives the receivers' range three
// quarters of the precision, and the rest to nearer casters on a logarithmic scale, so that their distance survives.
float caster_span(float near_depth) {
    return max(octaves(-near_depth), 2.0 / 3.0);
}

float squeeze(float depth, float near_depth) {
    return depth >= -1.0 ? 0.25 + 0.75 * depth : -0.5 - 0.5 * octaves(-depth) / caster_span(near_depth);
}

float unsqueeze(float z, float near_depth) {
    return z >= -0.5 ? (z - 0.25) / 0.75 : -from_octaves((-1.0 - 2.0 * z) * caster_span(near_depth));
}

vec4 encode_depth(float depth, float near_depth) {
    return msm_quantize(msm_moments(squeeze(depth, near_depth)));
}

vec4 moments_of(vec4 texel) {
    // Pages round their moments to 16 bits, which is coarser than a summed-area table does.
    const float page_rounding = 4e-5;
    return msm_bias_16(msm_dequantize(texel), shadow.moment_bias + (uses_pages() ? page_rounding : 0.0));
}

float shadow_intensity(vec4 texel, float depth) {
    return msm_hamburger(moments_of(texel), 0.25 + 0.75 * depth);
}

vec4 pack_texel(vec4 filtered, float moment_bias) {
    return filtered;
}

// The Gaussian's tails find blockers past its own radius. The filter's taps stay within a page's apron of 3 texels.
const float search_reach = 1.4;
const float filter_reach = 2.75;

// A level gives way to the next over a short band, just past the widest radius that it serves.
float lod_for_radius(float radius) {
    const float band = 0.2;
    float lod = octaves(radius);
    return floor(lod) + min(fract(lod) / band, 1.0);
}

float blocker_on_page(MapPoint point, float deepest) {
    vec4 texel = stored_texel(point, point.texel);
    float start = depth_under_blur(point, shadow.depth_bias);
    const float bias_weight = 2e-4;
    float blocker = msm_blocker_depth(moments_of(texel), squeeze(min(start, deepest), point.near_depth), bias_weight);
    if (deepest < start) return unsqueeze(blocker, point.near_depth);

    // A few near blockers are lost in the rounding of the fourth moment, and the solver puts them too far away. But
    // their mean gap is at most the second moment about the receiver over the first, which rounding hardly touches.
    const float rounding = 2e-5;
    vec2 b = msm_dequantize(texel).xy;
    float z = squeeze(point.depth, point.near_depth);
    float mean = z - b.x;
    float most_gap = (b.y - b.x * b.x + mean * mean + rounding) / max(mean, rounding);
    return max(unsqueeze(blocker, point.near_depth) + point.depth - start, unsqueeze(max(z - most_gap, -1.0), point.near_depth));
}

// Moments are linear, so a ring of six taps and its centre widen the page's Gaussian before the one solve. The finer
// texels place an edge more exactly than a coarser level would, and the profile is nearer to a disc's.
Lookup filter_on_page(MapPoint point, float radius, float deepest) {
    // Along an axis, a disc has a variance of radius^2 / 4, and the taps one of 3/7 ring^2. They are more peaked than a
    // disc, and need a little more to spread an edge as widely.
    float own_radius = shadow.pages.soft_radius;
    float variance = max(radius * radius - own_radius * own_radius, 0.0) / 3.5;
    float ring = sqrt(7.0 / 3.0 * variance);
    // At 15, 75 and 135 degrees.
    const vec2 spokes[3] = vec2[](vec2(0.9659, 0.2588), vec2(0.2588, 0.9659), vec2(-0.7071, 0.7071));
    vec4 texel = stored_texel(point, point.texel);
    for (int i = 0; i < 3; ++i) {
        texel += stored_texel(point, point.texel + ring * spokes[i]) + stored_texel(point, point.texel - ring * spokes[i]);
    }
    texel /= 7.0;
    point.sigma = sqrt(point.sigma * point.sigma + variance);
    float depth = min(depth_under_blur(point, shadow.depth_bias), deepest);
    float intensity = msm_hamburger(moments_of(texel), squeeze(depth, point.near_depth));
    return Lookup(point, texel, depth, 0.0, msm_visibility(intensity, shadow.bleed));
}

layout(binding = summed_area_table_unit) uniform usampler2DArray box_sums;

// A fractional box touches one texel more than it is wide.
#define TABLE_UNIT summed_area_unit(2 * max_soft_radius + 2)

// A box with this share of a disc's radius, 8 / (3 pi), spreads an edge as widely.
const float box_per_disc = 0.849;
// Searches use a box that is nearly inside the disc, since casters in its corners would only mislead them.
const float search_box_per_disc = 0.75;

// The depth bias of a blocker search, and the variance that bilinear edges add to a box.
const float search_bias = 0.15;
const float edge_variance = 0.17;

float blocker_in_box(MapPoint point, float radius, float deepest) {
    int half_width = max(int(search_box_per_disc * radius + 0.5), 1);
    ivec2 centre = ivec2(point.texel);
    vec4 texel = summed_area_mean(box_sums, point.level, centre - half_width, centre + half_width + 1,
                                  TABLE_UNIT);
    // Starting clear of its own sloping surface keeps the receiver from counting as a blocker. The casters that this
    // skips are too close to cast a penumbra.
    float start = min(biased_depth(point, float(half_width + 1), search_bias), deepest);
    return unsqueeze(msm_blocker_depth(moments_of(texel), squeeze(start, point.near_depth)), point.near_depth);
}

Lookup filter_box(MapPoint point, float radius, float deepest) {
    float half_width = box_per_disc * radius;
    vec4 texel = summed_area_smooth_mean(box_sums, point.level, point.texel - half_width,
                                         point.texel + half_width, TABLE_UNIT);
    float spread = sqrt(half_width * half_width / 3.0 + edge_variance);
    float depth = min(biased_depth(point, spread, shadow.depth_bias), deepest);
    float intensity = msm_hamburger(moments_of(texel), squeeze(depth, point.near_depth));
    return Lookup(point, texel, depth, half_width, msm_visibility(intensity, shadow.bleed));
}

float blocker_depth(Receiver receiver, MapPoint point, float radius, float deepest) {
    return uses_pages() ? blocker_on_page(point, deepest) : blocker_in_box(point, radius, deepest);
}

Lookup filter_disc(Receiver receiver, MapPoint point, float radius, float deepest) {
    return uses_pages() ? filter_on_page(point, radius, deepest) : filter_box(point, radius, deepest);
}

#include "shadows/soft_lookup.glsl"
