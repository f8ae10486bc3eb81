// Reduces the camera's depth, in which the sky is 0, to three values for each square block: the least, the least above
// 0, and the greatest.
#include "common/uniforms.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(binding = 0) uniform SAMPLER depths;
layout(binding = 0, rgba32f) writeonly uniform image2D blocks;
layout(location = 0) uniform ivec3 picture;  // Its size, and a block's side.

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(block, imageSize(blocks)))) return;
    float least = 1.0, least_above_zero = 1.0, greatest = 0.0;
    for (int y = 0; y < picture.z; ++y) {
        for (int x = 0; x < picture.z; ++x) {
            for (int i = 0; i < SAMPLES; ++i) {
                float depth = texelFetch(depths, min(block * picture.z + ivec2(x, y), picture.xy - 1), i).r;
                least = min(least, depth);
                least_above_zero = min(least_above_zero, depth > 0.0 ? depth : 1.0);
                greatest = max(greatest, depth);
            }
        }
    }
    imageStore(blocks, block, vec4(least, least_above_zero, greatest, 0.0));
}
