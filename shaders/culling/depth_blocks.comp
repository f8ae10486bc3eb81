// The range of stored depth in each square block of a rectangle.
#include "common/uniforms.glsl"

layout(local_size_x = depth_blocks_per_group) in;
layout(binding = 0) uniform SAMPLER depths;
layout(location = 0) uniform ivec4 rectangle;  // Its lowest pixel, and one past its highest.
layout(location = 1) uniform int layer;

// The greatest, the least above 0, and the least.
layout(std430, binding = result_buffer) writeonly buffer Result { vec4 ranges[]; };

float depth_at(ivec2 pixel, int index) {
#if LAYERED
    return texelFetch(depths, ivec3(pixel, layer), index).r;
#else
    return texelFetch(depths, pixel, index).r;
#endif
}

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    int columns = (rectangle.z - rectangle.x + depth_block_size - 1) / depth_block_size;
    vec3 range = vec3(0.0, 1.0, 1.0);
    for (int y = 0; y < depth_block_size; ++y) {
        for (int x = 0; x < depth_block_size; ++x) {
            ivec2 pixel = min(rectangle.xy + block * depth_block_size + ivec2(x, y), rectangle.zw - 1);
            for (int i = 0; i < SAMPLES; ++i) {
                float depth = depth_at(pixel, i);
                range = vec3(max(range.x, depth), min(range.y, depth > 0.0 ? depth : 1.0), min(range.z, depth));
            }
        }
    }
    if (block.x < columns) ranges[block.y * columns + block.x] = vec4(range, 0.0);
}
