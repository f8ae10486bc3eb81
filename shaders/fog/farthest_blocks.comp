// Reduces the camera's depth to the farthest of each square block.
#include "common/uniforms.glsl"
#include "fog/uniforms.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(binding = fog_blocks_unit) uniform SAMPLER depths;
layout(binding = 0, r32f) writeonly uniform image2D blocks;
layout(location = 0) uniform ivec3 picture;  // Its size, and a block's side.

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    float farthest = 1.0;  // The depth is reversed.
    for (int y = 0; y < picture.z; ++y) {
        for (int x = 0; x < picture.z; ++x) {
            farthest = min(farthest, texelFetch(depths, min(block * picture.z + ivec2(x, y), picture.xy - 1), 0).r);
        }
    }
    imageStore(blocks, block, vec4(farthest));
}
