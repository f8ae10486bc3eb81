// Copies a view's depth samples into base pages: see base.glsl. With SEE_THROUGH it runs again, after the casters
// that light passes through have been added to the depth, and marks the texels that they changed.
#include "shadows/view.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(std430, binding = tiles_buffer) readonly buffer Tiles { FilterTile tiles[]; };
layout(binding = 0, rgba16) uniform image2DArray base;

void main() {
    const float step = 1.0 / 65535.0;
    FilterTile tile = tiles[gl_WorkGroupID.z];
    ivec2 within = ivec2(gl_GlobalInvocationID.xy);
    vec4 samples;
    for (int i = 0; i < 4; ++i) {
        float value = buffer_sample(ivec3(tile.source + within, 0), i % DEPTH_SAMPLES);
        samples[i] = 0.5 * moment_depth(value, tile.box_centre) + 0.5;
    }
    ivec3 target = ivec3(tile.target + within, tile.target_layer);
#if SEE_THROUGH
    vec4 opaque = imageLoad(base, target);
    if (any(lessThan(samples + 1.5 * step, opaque))) imageStore(base, target, opaque + vec4(step, 0.0, 0.0, 0.0));
#else
    samples.x = min(round(samples.x * 32767.5), 32767.0) * 2.0 * step;
    imageStore(base, target, samples);
#endif
}
