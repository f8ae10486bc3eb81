// Choosing a cascade, and biasing a receiver. Pure functions with no bindings and no includes. MIT licence.
// Light space has the light travelling along +z. The file also compiles as C++ with GLM.

// Cascades are nested spheres that touch the eye, with their centres on the line of sight. This is the diameter of
// such a sphere through the point. For an orthographic camera it is the view depth.
float csm_distance(vec3 from_eye, vec3 forward, bool is_orthographic) {
    const float behind_the_eye = 3e38F;
    float view_depth = dot(from_eye, forward);
    if (view_depth <= 0.0F) return behind_the_eye;
    return is_orthographic ? view_depth : dot(from_eye, from_eye) / view_depth;
}

// From 0 to 1 over the last share `blend` of a cascade that ends at `limit`: how far the next has taken over.
float csm_next_share(float diameter, float limit, float blend) {
    float t = clamp((diameter / limit - 1.0F) / max(blend, 1e-6F) + 1.0F, 0.0F, 1.0F);
    return t * t * (3.0F - 2.0F * t);
}

// Bias grows with slope. Past this slope it would detach more shadows than it cures acne.
#define CSM_STEEPEST_SLOPE 10.0F

// Casters before a map's range are flattened onto depth -1. A biased receiver stays this far behind them, or it would
// escape their shadow.
#define CSM_NEAREST_RECEIVER (-0.96F)

// The texels of depth by which a face falls for each texel along x and y. `ray` is the light's direction with a z of 1.
vec2 csm_gradient(vec3 face_normal, vec3 ray) {
    float facing = dot(face_normal, ray);
    float divisor = max(max(facing, -facing), 1.0F / CSM_STEEPEST_SLOPE);
    return vec2(face_normal) / (facing < 0.0F ? divisor : -divisor);
}

// How far a Gaussian takes in the receiver's own surface, in texels. Multisampling and bilinear filtering add a
// variance of a quarter.
float csm_blur_spread(float sigma) {
    return length(vec2(sigma, 0.5F));
}

// The slope-scaled bias for a `depth_bias` of 1, in texels. Unlike an offset along the normal, it moves no shadow edge.
float csm_bias(float slope, float spread) {
    const float flat_bias = 0.25F;  // For the rounding of depth on a surface that faces the light.
    return flat_bias + spread * slope;
}
