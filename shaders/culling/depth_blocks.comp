// Reduces the camera's depth to its range in each square block.
#include "common/uniforms.glsl"

layout(local_size_x = depth_blocks_per_group) in;
layout(binding = 0) uniform SAMPLER depths;
layout(location = 0) uniform ivec2 picture_size;
layout(std430, binding = result_buffer) writeonly buffer Result { DepthBlock blocks[]; };

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    int columns = (picture_size.x + depth_block_size - 1) / depth_block_size;
    DepthBlock summary = DepthBlock(0.0, 1.0, 1.0);
    for (int y = 0; y < depth_block_size; ++y) {
        for (int x = 0; x < depth_block_size; ++x) {
            for (int i = 0; i < SAMPLES; ++i) {
                float depth = texelFetch(depths, min(block * depth_block_size + ivec2(x, y), picture_size - 1), i).r;
                summary.greatest = max(summary.greatest, depth);
                summary.least_above_zero = min(summary.least_above_zero, depth > 0.0 ? depth : 1.0);
                summary.least = min(summary.least, depth);
            }
        }
    }
    if (block.x < columns) blocks[block.y * columns + block.x] = summary;
}
