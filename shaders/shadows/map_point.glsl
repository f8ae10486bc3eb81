// Where a surface point falls in the shadow maps.
#include "common/uniforms.glsl"

layout(std140, binding = shadow_block) uniform ShadowBlock { ShadowUniforms shadow; };

// A point to shade, in light space.
struct Receiver {
    vec3 position;
    vec3 normal;    // Smooth.
    vec2 gradient;  // Of the triangle's z along x and y.
    vec2 pixel_x;   // The steps to the next pixels.
    vec2 pixel_y;
};

// A receiver in one cascade.
struct MapPoint {
    int layer;
    vec2 texel;
    float depth;
    float depth_per_texel;  // The depth that spans one texel's width.
    float slope;            // Texel widths of depth per texel across.
    float sigma;
};

// Bias grows with slope, and past this it would lift shadows off more than it cleans.
const float steepest_slope = 10.0;

Receiver make_receiver(mat3 light_from_scene, vec3 position, vec3 normal, vec3 face_normal, vec3 dx, vec3 dy) {
    vec3 face = light_from_scene * face_normal;
    vec2 gradient = -face.xy * (face.z < 0.0 ? -1.0 : 1.0) / max(abs(face.z), 1.0 / steepest_slope);
    return Receiver(light_from_scene * position, light_from_scene * normal, gradient, (light_from_scene * dx).xy,
                    (light_from_scene * dy).xy);
}

MapPoint locate(Receiver receiver, CascadeUniforms cascade, int layer, float normal_bias) {
    vec3 position = receiver.position + receiver.normal * (normal_bias * cascade.texel_size);
    return MapPoint(layer, (position.xy - cascade.corner) / cascade.texel_size,
                    (position.z - cascade.depth_centre) * cascade.depth_scale,
                    cascade.texel_size * cascade.depth_scale, length(receiver.gradient), cascade.sigma);
}

MapPoint locate(Receiver receiver, int layer) {
    return locate(receiver, shadow.cascades[layer], layer, shadow.normal_bias);
}

// The point's depth, moved towards the light by enough for a filter that takes in its own surface `spread` texels
// to either side. Unlike an offset along the normal, this moves no shadow edge.
float biased_depth(MapPoint point, float spread, float depth_bias) {
    return point.depth - depth_bias * point.depth_per_texel * (0.25 + spread * point.slope);
}

// For the Gaussian: multisampling and bilinear filtering add a variance of a quarter.
float depth_under_blur(MapPoint point, float depth_bias) {
    // Flattened casters lie at -1, and must stay in front.
    return max(biased_depth(point, sqrt(point.sigma * point.sigma + 0.25), depth_bias), -0.96);
}

float depth_from_buffer(float value, int layer) {
    return mix(shadow.cascades[layer].nearest_depth, 1.0, value);
}

float buffer_from_depth(float depth, int layer) {
    float nearest = shadow.cascades[layer].nearest_depth;
    return (depth - nearest) / (1.0 - nearest);
}

// Cascades are nested spheres that touch the eye. A point's reach is the diameter of the one through it.
float reach_of(vec3 scene_position) {
    vec3 offset = scene_position - shadow.eye;
    float view_depth = dot(offset, shadow.forward);
    if (view_depth <= 0.0) return 3e38;
    return shadow.orthographic != 0 ? view_depth : dot(offset, offset) / view_depth;
}

// The finest cascade that serves a reach, and in `next_share` how far the next has taken over.
int cascade_at(float reach, out float next_share) {
    int layer = 0;
    float limit = shadow.cascades[0].limit;
    for (int i = 1; i < max_cascades; ++i) {
        if (i < shadow.cascade_count && reach > limit) {
            layer = i;
            limit = shadow.cascades[i].limit;
        }
    }
    float t = clamp((reach / limit - 1.0) / max(shadow.cascade_blend, 1e-6) + 1.0, 0.0, 1.0);
    next_share = layer + 1 < shadow.cascade_count ? t * t * (3.0 - 2.0 * t) : 0.0;
    return layer;
}

// The finest cascade from `layer` on that can filter over a radius in metres. Coarser ones contain finer ones.
int cascade_for_radius(int layer, float radius) {
    for (int i = 0; i < max_cascades - 1; ++i) {
        bool too_fine = radius > float(widest_soft_radius) * shadow.cascades[i].texel_size;
        if (too_fine && i + 1 < shadow.cascade_count) layer = max(layer, i + 1);
    }
    return layer;
}
