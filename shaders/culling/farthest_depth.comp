// Reduces a depth buffer to its farthest in each block of pixels. The rows from `size.z` on get the same for each work
// group's square of blocks. A light's depth is reversed like the camera's, and stored as its inverted bits, which grow
// with the distance.
#include "common/uniforms.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(binding = 0) uniform SAMPLER depths;
layout(binding = 0, r32ui) uniform uimage2D farthest;
layout(location = 0) uniform ivec3 size;
layout(location = 1) uniform ivec3 first_square;  // z is the layer.

float depth_at(ivec2 pixel, int index) {
#if LAYERED
    return 1.0 - texelFetch(depths, ivec3(pixel, first_square.z), index).r;
#else
    return texelFetch(depths, pixel, index).r;
#endif
}

void main() {
    ivec2 block = first_square.xy * image_group_side + ivec2(gl_GlobalInvocationID.xy);
    float least = 1.0;
    for (int y = 0; y < occlusion_block_size; ++y) {
        for (int x = 0; x < occlusion_block_size; ++x) {
            ivec2 pixel = min(block * occlusion_block_size + ivec2(x, y), size.xy - 1);
            for (int i = 0; i < SAMPLES; ++i) least = min(least, depth_at(pixel, i));
        }
    }
    uint key = ~floatBitsToUint(abs(least));
    ivec2 square = first_square.xy + ivec2(gl_WorkGroupID.xy) + ivec2(0, size.z);
    imageStore(farthest, block, uvec4(key));
    imageAtomicMax(farthest, square, key);
}
