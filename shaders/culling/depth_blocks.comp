// Reduces a rectangle of a depth buffer to one summary for each square block. FOR_PAGES, it is the camera's depth, and
// the summary also tells which pages the block's surfaces need.
#include "common/uniforms.glsl"

layout(local_size_x = depth_blocks_per_group) in;
layout(binding = 0) uniform SAMPLER depths;
layout(location = 0) uniform ivec4 rectangle;  // Its lowest pixel, and one past its highest.
layout(location = 1) uniform int layer;
layout(std430, binding = result_buffer) writeonly buffer Result { DepthBlock blocks[]; };

ivec2 pixel_at(ivec2 block, ivec2 offset) {
    return clamp(rectangle.xy + block * depth_block_size + offset, rectangle.xy, rectangle.zw - 1);
}

float depth_at(ivec2 pixel, int index) {
#if LAYERED
    return texelFetch(depths, ivec3(pixel, layer), index).r;
#else
    return texelFetch(depths, pixel, index).r;
#endif
}

#if FOR_PAGES
#include "culling/block_receivers.glsl"
#endif

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    int columns = (rectangle.z - rectangle.x + depth_block_size - 1) / depth_block_size;
    DepthBlock summary = DepthBlock(0.0, 1.0, 1.0, 0u, 0.0, 1.0, 0u);
    for (int y = 0; y < depth_block_size; ++y) {
        for (int x = 0; x < depth_block_size; ++x) {
            for (int i = 0; i < SAMPLES; ++i) {
                float depth = depth_at(pixel_at(block, ivec2(x, y)), i);
                summary.greatest = max(summary.greatest, depth);
                summary.least_above_zero = min(summary.least_above_zero, depth > 0.0 ? depth : 1.0);
                summary.least = min(summary.least, depth);
            }
        }
    }
#if FOR_PAGES
    find_receivers(block, summary);
#endif
    if (block.x < columns) blocks[block.y * columns + block.x] = summary;
}
