// Shadows from six moments, for filters so wide that four are too few: the whole of a view ray through fog.
// Pure functions with no bindings and no includes; MIT licence.
// It needs GLSL 3.30, or GLSL ES 3.00 (WebGL 2) with `precision highp float`.
//
// Depth runs from -1 to 1. Six moments are a mat2x3, whose first column has the odd powers and whose second the even.
//
//   Making the map:  msm6_quantize(weighted mean of msm6_moments(z)), stored in six 16-bit channels.
//   Reading it:      b = msm6_bias(msm6_dequantize(texel), 6e-5);
//                    visibility = 1.0 - msm6_shadow(msm6_bounds(b, depth));
//
// [PMWK17] Peters, Muenstermann, Wetzstein and Klein, "Improved Moment Shadow Maps for Translucent Occluders,
//          Soft Shadows and Single Scattering", JCGT 6(1), 2017.
// [MKKP18] Muenstermann, Krumpen, Klein and Peters, "Moment-Based Order-Independent Transparency", I3D 2018.

mat2x3 msm6_moments(float z) {
    float square = z * z;
    vec3 odd = z * vec3(1.0, square, square * square);
    return mat2x3(odd, z * odd);
}

// The affine map that spreads moments over all of [0, 1]^6, so that 16 bits each are enough [MKKP18].
const vec3 msm6_odd_offset = vec3(0.5);
const vec3 msm6_even_offset = vec3(0.0, 0.0, 0.018888946);

mat2x3 msm6_quantize(mat2x3 b) {
    const mat3 odd = mat3(2.5, -10.0, 8.0,
                          -1.87499864450, 4.20757543111, -1.83257678661,
                          1.26583039016, -1.47644882902, 0.71061660238);
    const mat3 even = mat3(4.0, -4.0, 0.0,
                           9.0, -24.0, 16.0,
                           -0.57759806484, 4.61936647543, -3.07953906655);
    return mat2x3(b[0] * odd + msm6_odd_offset, b[1] * even + msm6_even_offset);
}

mat2x3 msm6_dequantize(mat2x3 q) {
    const mat3 odd = mat3(-0.02877789192, 0.47635550422, 1.55242808973,
                          0.09995235706, 0.84532580931, 1.05472570761,
                          0.25893353755, 0.90779616657, 0.83327335647);
    const mat3 even = mat3(0.00001253044, 0.16668494186, 0.86602540579,
                           -0.24998746956, 0.16668494186, 0.86602540579,
                           -0.37498825271, 0.21876713299, 0.81189881793);
    return mat2x3((q[0] - msm6_odd_offset) * odd, (q[1] - msm6_even_offset) * even);
}

// Pulls rounded moments back among the valid ones: alpha = 6e-5 covers 16 bits, and 4e-3 covers 10 [MKKP18].
mat2x3 msm6_bias(mat2x3 b, float alpha) {
    return mat2x3((1.0 - alpha) * b[0], mix(b[1], vec3(0.5566, 0.489, 0.47869382), alpha));
}

// The roots of c.x + c.y z + c.z z^2 + c.w z^3, which has three real ones. The trigonometric formula is precise only
// for the root that is farthest from 0. Dividing that one out leaves a quadratic, even as c.w passes zero.
vec3 msm6_cubic_roots(vec4 c) {
    c /= max(max(abs(c.x), abs(c.y)), max(abs(c.z), abs(c.w)));
    vec3 monic = c.zyx * vec3(1.0 / 3.0, 1.0 / 3.0, 1.0) / (abs(c.w) < 1e-5 ? 1e-5 : c.w);
    float spread = max(monic.x * monic.x - monic.y, 1e-12);
    float half_width = sqrt(spread);
    float side = monic.x < 0.0 ? 1.0 : -1.0;
    float cosine = side * (monic.x * (monic.y - 2.0 * spread) - monic.z) / (2.0 * spread * half_width);
    // cos(acos(x) / 3) to 1e-6, as a polynomial in cos(acos(x) / 2). A driver's acos is slower and less precise.
    float s = sqrt(clamp(0.5 + 0.5 * cosine, 0.0, 1.0));
    float third = 0.05147476 + s * (-0.02639975 + s * (0.01050175 + s * -0.00210349));
    third = 0.50000019 + s * (0.57733190 + s * (-0.11080547 + s * third));
    float farthest = 2.0 * side * half_width * third - monic.x;

    vec3 q = c.xyz;
    q.y += q.x / farthest;
    q.z += q.y / farthest;
    float root = sqrt(max(q.y * q.y - 4.0 * q.z * q.x, 1e-24));
    float stable = -0.5 * (q.y + (q.y < 0.0 ? -root : root));
    return vec3(farthest, stable / (abs(q.z) < 1e-12 ? 1e-12 : q.z), q.x / stable);
}

// The least and the most shadow at `depth` that any distribution with the biased moments b can cast [PMWK17].
//
// One distribution on four points has these moments and a point at `depth`. The least shadow is its weight in front of
// `depth`, and the most includes that point too.
vec2 msm6_bounds(mat2x3 b, float depth) {
    float b1 = b[0].x, b2 = b[1].x, b3 = b[0].y, b4 = b[1].y, b5 = b[0].z, b6 = b[1].z;
    // The Hankel matrix as L D L^T. The floors and clamps only keep invalid moments from overflowing.
    float d1 = max(b2 - b1 * b1, 1e-8);
    float l21 = clamp((b3 - b1 * b2) / d1, -8.0, 8.0);
    float l31 = clamp((b4 - b1 * b3) / d1, -8.0, 8.0);
    float d2 = max(b4 - b2 * b2 - l21 * l21 * d1, 1e-8);
    float l32 = clamp((b5 - b2 * b3 - l21 * l31 * d1) / d2, -8.0, 8.0);
    float d3 = max(b6 - b3 * b3 - l31 * l31 * d1 - l32 * l32 * d2, 1e-8);
    vec3 per_d = 1.0 / vec3(d1, d2, d3);

    // Solving with the powers of `depth` gives the cubic whose roots are the other three points.
    vec3 y = vec3(depth, depth * depth, depth * depth * depth) - vec3(b1, b2, b3);
    y.y -= l21 * y.x;
    y.z -= l31 * y.x + l32 * y.y;
    vec3 c = y * per_d;
    c.y -= l32 * c.z;
    c.x -= l21 * c.y + l31 * c.z;
    vec3 z = clamp(msm6_cubic_roots(vec4(1.0 - dot(c, vec3(b1, b2, b3)), c)), -1e3, 1e3);

    // Each point's weight is the Christoffel function there. Unlike a difference of points, it never cancels.
    vec3 p1 = z - b1;
    vec3 p2 = z * z - b2 - l21 * p1;
    vec3 p3 = z * z * z - b3 - l31 * p1 - l32 * p2;
    vec3 weights = 1.0 / (1.0 + p1 * p1 * per_d.x + p2 * p2 * per_d.y + p3 * p3 * per_d.z);
    float own = 1.0 / (1.0 + dot(y * y, per_d));
    float before = dot(weights, vec3(lessThan(z, vec3(depth))));
    return vec2(before, before + own) / (own + weights.x + weights.y + weights.z);
}

// A choice between the bounds. What they leave in doubt is shared out as the rest is, between sure shadow and sure
// light. Unlike a fixed blend, this keeps a ray dark that ends on the back of its caster, and one lit that ends on the
// front.
float msm6_shadow(vec2 bounds) {
    const float prior = 1e-3;  // Where nothing is sure, it takes the middle.
    return mix(bounds.x, bounds.y, (bounds.x + prior) / (bounds.x + (1.0 - bounds.y) + 2.0 * prior));
}
