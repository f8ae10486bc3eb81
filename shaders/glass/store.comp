// Blurs what casters.frag has drawn into tiles of the glass maps.
#include "common/uniforms.glsl"
#include "glass/texels.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(std430, binding = tiles_buffer) readonly buffer Tiles { FilterTile tiles[]; };
layout(binding = 0, rgba16) writeonly uniform image2DArray glass_map;

#if HAS_GLASS
#include "shadows/view.glsl"

layout(binding = all_glass_unit) uniform sampler2D all_glass;
layout(binding = first_glass_unit) uniform sampler2D first_glass;
layout(location = 0) uniform vec2 sigma_and_depth_per_texel;
layout(location = 1) uniform int blur_radius;  // With a constant, the loops unroll and spill a GPU's registers.

int window = 2 * blur_radius + 2;
const vec2 sigma_range = vec2(0.8, 1.5);  // Wide enough to halve the resolution, and narrow enough for the window.
const float frame_depth = 4.0;            // Texels behind the glass, within which an opaque caster is its frame.

ivec2 window_texel(ivec2 corner, int index) {
    return clamp(corner + ivec2(index % window, index / window) - blur_radius, 0, view.resolution - 1);
}

// The depths of the first and the last glass; (1, 0) if there is none.
vec2 depths_at(ivec2 texel) {
    float first = 1.0 - texelFetch(all_glass, texel, 0).a;
    return vec2(first, first < 1.0 ? max(texelFetch(first_glass, texel, 0).a, first) : 0.0);
}

// The nearest of the samples. Glass is drawn at the texel's centre, which may be on a frame that one sample misses.
float opaque_depth_at(ivec2 texel) {
    float nearest = 1.0;
    for (int i = 0; i < DEPTH_SAMPLES; ++i) nearest = min(nearest, buffer_sample(ivec3(texel, view.layer), i));
    return glass_depth(moment_depth(nearest, view.box_centre));
}

// The tint multiplies the opaque casters' shadow, so it is the mean over the light that passes those. Texels on a
// window's frame therefore count only where there are no others, or the coloured light would get a white rim.
void blur(ivec2 corner, inout vec4 first, inout vec4 total) {
    float deepest = -1.0;
    for (int i = 0; i < window * window; ++i) {
        vec2 depths = depths_at(window_texel(corner, i));
        if (depths.x < 1.0) deepest = max(deepest, depths.y);
    }
    if (deepest < 0.0) return;

    float sigma = clamp(sigma_and_depth_per_texel.x, sigma_range.x, sigma_range.y);
    float frame_end = deepest + 0.5 * frame_depth * sigma_and_depth_per_texel.y;
    vec4 first_sum = vec4(0.0);
    vec3 total_sum = vec3(0.0);
    vec2 first_depth = vec2(0.0);  // Sums, with their weights.
    vec2 last_depth = vec2(0.0);   // Only where there is a second pane.
    float own_frame = 0.0;
    for (int i = 0; i < window * window; ++i) {
        ivec2 texel = window_texel(corner, i);
        vec2 offset = vec2(i % window, i / window) - 0.5 * float(window - 1);
        float weight = exp(-0.5 * dot(offset, offset) / (sigma * sigma));
        vec2 depths = depths_at(texel);
        if (depths.x < 1.0) first_depth += weight * vec2(depths.x, 1.0);
        if (depths.y > depths.x + 2.0 * glass_depth_step) last_depth += weight * vec2(depths.y, 1.0);

        float opaque = opaque_depth_at(texel);
        if (opaque <= frame_end) {
            weight *= 1e-15;
            if (depths.x == 1.0 && dot(offset, offset) < 1.0) own_frame = max(own_frame, opaque);
        }
        vec3 first_tint = texelFetch(first_glass, texel, 0).rgb;
        first_sum += weight * vec4(first_tint, 1.0);
        total_sum += weight * min(texelFetch(all_glass, texel, 0).rgb, first_tint);
    }
    // The tint that spreads under a frame begins behind the frame's own lit side.
    float from = max(first_depth.x / first_depth.y, own_frame);
    first = vec4(first_sum.rgb / first_sum.a, from);
    total = vec4(total_sum / first_sum.a, last_depth.y > 0.0 ? max(last_depth.x / last_depth.y, from) : from);
}
#endif

void main() {
    FilterTile tile = tiles[gl_WorkGroupID.z];
    ivec2 within = ivec2(gl_GlobalInvocationID.xy);
    ivec3 target = ivec3(tile.target / 2 + within, tile.target_layer);
    int side = imageSize(glass_map).x;
    if (target.x >= side || target.y >= side) return;
    vec4 first = vec4(1.0);
    vec4 total = vec4(1.0);
#if HAS_GLASS
    blur(tile.source + 2 * within, first, total);
#endif
    imageStore(glass_map, target, first);
    imageStore(glass_map, target + ivec3(0, side, 0), total);
}
