// Where a surface point falls in the shadow maps, and the depth bias that it gets there.
#include "common/uniforms.glsl"

#ifndef MARKING
#define MARKING 0
#endif
#ifndef PAGES_BESIDE_CASCADES
#define PAGES_BESIDE_CASCADES 0
#endif

#define SHARED
#include "pages/page_table.glsl"

layout(std140, binding = shadow_block) uniform ShadowBlock { ShadowUniforms shadow; };

// Beside the sun's cascades, the lamps and the mask's stand-in still have pages. Compilers follow the assignments to
// `reads_pages`, so each look-up keeps only its own code.
#if PAGES_BESIDE_CASCADES
bool reads_pages = false;
#else
const bool reads_pages = PAGES != 0;
#endif

bool uses_pages() {
    return reads_pages;
}

#include "shadows/level_choice.glsl"

// A point to shade, in the space of one light.
struct Receiver {
    vec3 position;
    vec3 normal;    // The smooth one.
    vec2 gradient;  // Of the triangle's z along x and y.
    vec2 pixel_x;   // Cascades: the steps to the neighbouring pixels.
    vec2 pixel_y;

    // For soft shadows.
    float light_radius;      // The tangent of the light's angular radius.
    float widest_penumbra;   // A half-width that none exceeds.
    float nearest_caster_z;
    bool is_perspective;  // Light space is then two tangents, and the logarithm of the distance.

    // For pages.
    PageUniforms grid;
    int space;         // Which light's, and which face of its cube.
    int kind;          // `static_page` or `dynamic_page`.
    float lod;         // The finest level to read, with the share of the next as its fraction.
    int base_level;
    int search_level;  // The finest on which soft shadows search for blockers.
    int need;          // What a marking pass says of the point.
};

// A receiver in one shadow map. Depth runs from -1 to 1 over the range in which the map has receivers.
struct MapPoint {
    int level;
    vec2 texel;
    float depth;
    float depth_per_texel;  // The depth that spans one texel's width.
    float near_depth;       // Where the depth buffer begins.
    float slope;            // Texel widths of depth per texel across.
    float sigma;            // Of the map's blur, in texels.
    ivec3 page;             // These two are for pages, where `texel` counts from the stored page's corner.
    int slot;               // In the pool. Negative where the page was not drawn; what a look-up finds is then unused.
    float texel_size;       // In light space.
};

const float steepest_slope = CSM_STEEPEST_SLOPE;
const float nearest_receiver_depth = CSM_NEAREST_RECEIVER;

Receiver make_receiver(mat3 light_from_scene, vec3 position, vec3 normal, vec3 face_normal, vec3 dx, vec3 dy) {
    vec2 gradient = csm_gradient(light_from_scene * face_normal, vec3(0.0, 0.0, 1.0));
    return Receiver(light_from_scene * position, light_from_scene * normal, gradient, (light_from_scene * dx).xy,
                    (light_from_scene * dy).xy, shadow.sun.radius, shadow.sun.widest_penumbra,
                    shadow.sun.nearest_z, false, shadow.pages, 0, static_page, 0.0, 0, 0, seen_in_doubt);
}

MapPoint locate_in_cascade(Receiver receiver, CascadeUniforms cascade, int level, float normal_bias) {
    vec3 position = receiver.position + receiver.normal * (normal_bias * cascade.texel_size);
    return MapPoint(level, (position.xy - cascade.corner) / cascade.texel_size,
                    (position.z - cascade.depth_centre) * cascade.depth_scale, cascade.texel_size * cascade.depth_scale,
                    cascade.near_depth, length(receiver.gradient), cascade.sigma, ivec3(0), 0, cascade.texel_size);
}

#include "pages/page_point.glsl"

MapPoint locate(Receiver receiver, int level, float normal_bias) {
    if (uses_pages()) return locate_in_pages(receiver, level, normal_bias);
    return locate_in_cascade(receiver, shadow.cascades[level], level, normal_bias);
}

// The texture coordinates and layer of a position in the point's map, given in texels.
vec3 map_uv(MapPoint point, vec2 texel) {
    return uses_pages() ? page_uv(point, texel) : vec3(texel / float(shadow.resolution), point.level);
}

// The same for texelFetch.
ivec3 map_texel(MapPoint point, ivec2 texel) {
    return uses_pages() ? page_texel(point, texel) : ivec3(clamp(texel, 0, shadow.resolution - 1), point.level);
}

// The half-width in light space of the penumbra of a caster that lies `gap` before the receiver. For a lamp of radius R
// that is the tangent R (1 / caster's distance - 1 / receiver's distance).
float penumbra_across(Receiver receiver, float gap) {
    const float widest_gap = 40.0;  // Keeps the exponential finite.
    return receiver.light_radius * (receiver.is_perspective ? exp(min(gap, widest_gap)) - 1.0 : gap);
}

float widest_penumbra_at(Receiver receiver) {
    return min(penumbra_across(receiver, receiver.position.z - receiver.nearest_caster_z), receiver.widest_penumbra);
}

MapPoint locate(Receiver receiver, int level) {
    return locate(receiver, level, shadow.normal_bias);
}

// Slope-scaled depth bias: the point's depth, moved towards the light by enough for a filter that takes in the
// point's own surface `spread` texels to either side.
float biased_depth(MapPoint point, float spread, float depth_bias) {
    return point.depth - depth_bias * point.depth_per_texel * csm_bias(point.slope, spread);
}

// The same for the Gaussian blur.
float depth_under_blur(MapPoint point, float depth_bias) {
    return max(biased_depth(point, csm_blur_spread(point.sigma), depth_bias), nearest_receiver_depth);
}

// Between the depth buffer's values, from 0 to 1, and depth.
float depth_from_buffer(float value, float near_depth) {
    return mix(near_depth, 1.0, value);
}

float buffer_from_depth(float depth, float near_depth) {
    return (depth - near_depth) / (1.0 - near_depth);
}
