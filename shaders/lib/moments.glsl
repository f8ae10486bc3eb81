// Moment shadow maps. Pure functions with no bindings and no includes; MIT licence.
// It needs GLSL 3.30, or GLSL ES 3.00 (WebGL 2) with `precision highp float`.
//
// Depth runs linearly from -1 at the light's near plane to 1 at its far plane.
//
//   Making the map:  msm_quantize(mean of msm_moments(z) over the samples), stored as RGBA16, then blurred.
//   Reading it:      b = msm_bias_16(msm_dequantize(texel), 6e-5);
//                    visibility = msm_visibility(msm_hamburger(b, receiver_depth), 0.02);
//
// [PK15]   Peters and Klein, "Moment Shadow Mapping", I3D 2015.
// [PMWK17] Peters, Muenstermann, Wetzstein and Klein, "Improved Moment Shadow Maps for Translucent Occluders,
//          Soft Shadows and Single Scattering", JCGT 6(1), 2017.
// [P17]    Peters, "Non-Linearly Quantized Moment Shadow Maps", HPG 2017.

// A fused multiply-add keeps more of the small differences that the solver depends on. Older versions have none.
float msm_fma(float a, float b, float c) {
#if __VERSION__ >= 400 || (defined(GL_ES) && __VERSION__ >= 320)
    return fma(a, b, c);
#else
    return a * b + c;
#endif
}

vec4 msm_moments(float z) {
    float square = z * z;
    return vec4(z, square, square * z, square * square);
}

// The affine map that spreads moments over all of [0, 1]^4, so that 16 bits each are enough [PMWK17].
vec4 msm_quantize(vec4 b) {
    return vec4(1.5 * b.x - 2.0 * b.z + 0.5,
                4.0 * (b.y - b.w),
                sqrt(3.0) / 2.0 * b.x - sqrt(12.0) / 9.0 * b.z + 0.5,
                0.5 * (b.y + b.w));
}

vec4 msm_dequantize(vec4 q) {
    float u = q.x - 0.5;
    float t = sqrt(3.0) * (q.z - 0.5);
    return vec4(t - u / 3.0, q.w + q.y / 8.0, 0.75 * (t - u), q.w - q.y / 8.0);
}

// Rounded moments may belong to no distribution at all. These pull them back among the valid ones:
// alpha = 6e-5 covers one rounding to 16 bits, and 3e-7 covers floats [PMWK17].
vec4 msm_bias_16(vec4 b, float alpha) {
    return mix(b, vec4(0.0, 0.628, 0.0, 0.628), alpha);
}

vec4 msm_bias_32(vec4 b, float alpha) {
    return mix(b, vec4(0.0, 0.375, 0.0, 0.375), alpha);
}

// The moments as seen from their mean. With x = z - mean, the polynomials 1, x and x^2 - skew x - variance are
// orthogonal under the distribution, with squared norms 1, variance and residual. Working in x keeps the precision
// that narrow distributions far from z = 0 would lose.
struct MsmShape {
    float mean;
    float variance;
    float skew;
    float residual;
};

MsmShape msm_shape(vec4 b) {
    // The floors only keep invalid moments from dividing by zero.
    float variance = max(msm_fma(-b.x, b.x, b.y), 1e-10);
    float covariance = msm_fma(-b.x, b.y, b.z);
    float slope = covariance / variance;
    float residual = max(msm_fma(-covariance, slope, msm_fma(-b.y, b.y, b.w)), 1e-10);
    return MsmShape(b.x, variance, slope - 2.0 * b.x, residual);
}

// Exactly one distribution on three points has these moments and one point at x. This gives the other two, sorted.
vec2 msm_partner_points(MsmShape shape, float x) {
    float c2 = (x * (x - shape.skew) - shape.variance) / shape.residual;
    float c1 = x / shape.variance - shape.skew * c2;
    float c0 = 1.0 - shape.variance * c2;
    // Scaled so that the discriminant cannot overflow, and solved so that nothing cancels as c2 passes zero.
    vec3 c = vec3(c0, c1, c2) / max(abs(c0), max(abs(c1), abs(c2)));
    float root = sqrt(max(c.y * c.y - 4.0 * c.z * c.x, 1e-24));
    float q = -0.5 * (c.y + (c.y < 0.0 ? -root : root));
    vec2 points = vec2(q / (abs(c.z) < 1e-15 ? 1e-15 : c.z), c.x / q);
    return vec2(min(points.x, points.y), max(points.x, points.y));
}

// The probability of x in that distribution on x, y and z.
float msm_weight(MsmShape shape, float x, float y, float z) {
    float spread = (x - y) * (x - z);
    return clamp((shape.variance + y * z) / (abs(spread) < 1e-30 ? 1e-30 : spread), 0.0, 1.0);
}

// The probability in front of x, given its partner points.
float msm_weight_before(MsmShape shape, float x, vec2 partners) {
    if (x <= partners.x) return 0.0;
    bool between = x <= partners.y;
    float weight = msm_weight(shape, between ? partners.x : x, between ? x : partners.x, partners.y);
    return between ? weight : 1.0 - weight;
}

// Shadow intensity by Hamburger 4MSM [PK15]: the least shadow at `depth` that any distribution with the biased
// moments b can cast. It is never darker than the truth.
float msm_hamburger(vec4 b, float depth) {
    MsmShape shape = msm_shape(b);
    float x = depth - shape.mean;
    return msm_weight_before(shape, x, msm_partner_points(shape, x));
}

// The probability of x in the distribution on x and the three `others` whose first three moments are b's.
float msm_weight_of_four(vec4 b, float x, vec3 others) {
    float spread = (x - others.x) * (x - others.y) * (x - others.z);
    float mean = b.z - (others.x + others.y + others.z) * b.y + dot(others, others.yzx) * b.x -
                 others.x * others.y * others.z;
    return mean / (abs(spread) < 1e-30 ? 1e-30 : spread);
}

// Hausdorff 4MSM [PK15]: the same bound among distributions on [-1, 1]. A little darker at contact, and slower.
float msm_hausdorff(vec4 b, float depth) {
    MsmShape shape = msm_shape(b);
    float x = depth - shape.mean;
    vec2 partners = msm_partner_points(shape, x);
    bool inside = partners.x + shape.mean >= -1.0 && partners.y + shape.mean <= 1.0;
    if (inside || abs(depth) >= 1.0) return msm_weight_before(shape, x, partners);

    vec3 g = b.yzw - vec3(1.0, b.xy);
    float divisor = g.y - depth * g.x;
    float free_point = clamp((g.z - depth * g.y) / (abs(divisor) < 1e-30 ? 1e-30 : divisor), -1.0, 1.0);
    float intensity = msm_weight_of_four(b, -1.0, vec3(1.0, depth, free_point));
    if (free_point < depth) intensity += msm_weight_of_four(b, free_point, vec3(-1.0, 1.0, depth));
    return clamp(intensity, 0.0, 1.0);
}

// From shadow intensity to visibility. The last `bleed` of the light is cut, since that is where leaks show.
float msm_visibility(float intensity, float bleed) {
    return 1.0 - clamp(intensity / max(1.0 - bleed, 1e-6), 0.0, 1.0);
}

// The mean depth of what lies in front of `depth`, or `depth` itself where next to nothing does [PMWK17].
// A moment bias looks like a faint blocker, so each one's weight is lessened by `noise`.
float msm_blocker_depth(vec4 b, float depth, float noise) {
    const float doubt = 1e-3;  // The weight of the receiver itself, which settles the case of no blocker.
    MsmShape shape = msm_shape(b);
    float x = depth - shape.mean;
    vec2 partners = msm_partner_points(shape, x);
    vec2 weights = vec2(partners.x < x ? msm_weight(shape, partners.x, x, partners.y) : 0.0,
                        partners.y < x ? msm_weight(shape, partners.y, x, partners.x) : 0.0);
    weights = max(weights - noise, 0.0);
    vec2 blockers = max(partners + shape.mean, -1.0);
    return (doubt * depth + dot(weights, blockers)) / (doubt + weights.x + weights.y);
}

float msm_blocker_depth(vec4 b, float depth) {
    return msm_blocker_depth(b, depth, 0.0);
}

// Non-linear quantisation [P17]: two depths, the second one's weight, and the fourth moment's excess on a doubly
// logarithmic scale. Four 16-bit values then hold what otherwise takes four floats. Pack biased, filtered moments.
const float msm_least_excess = log(log(1.2e-7 / 1e-7));
const float msm_most_excess = log(log(0.25 / 1e-7));

vec4 msm_pack_nonlinear(vec4 b) {
    MsmShape shape = msm_shape(b);
    // The roots of the quadratic orthogonal polynomial; their product is -variance.
    float outer = 0.5 * abs(shape.skew) + sqrt(0.25 * shape.skew * shape.skew + shape.variance);
    float inner = shape.variance / outer;
    vec2 x = shape.skew < 0.0 ? vec2(-outer, inner) : vec2(-inner, outer);
    float excess = log(log(max(shape.residual, 1.2e-7) / 1e-7));
    return clamp(vec4(0.5 * (x + shape.mean) + 0.5, x.x / (x.x - x.y),
                      (excess - msm_least_excess) / (msm_most_excess - msm_least_excess)), 0.0, 1.0);
}

// The moments of z - origin. Hardware must not filter packed texels, but these may be blended. With the receiver's
// depth as the origin they lose no precision, and the intensity is msm_hamburger(blend, 0.0).
vec4 msm_unpack_nonlinear(vec4 texel, float origin) {
    vec2 points = 2.0 * texel.xy - 1.0 - origin;
    float excess = 1e-7 * exp(exp(mix(msm_least_excess, msm_most_excess, texel.w)));
    return mix(msm_moments(points.x), msm_moments(points.y), texel.z) + vec4(0.0, 0.0, 0.0, excess);
}
