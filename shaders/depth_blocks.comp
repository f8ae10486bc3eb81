// The range of the camera's reversed depth in each square block of pixels.
#include "common/uniforms.glsl"

layout(local_size_x = 8) in;
#if SAMPLES > 1
layout(binding = 0) uniform sampler2DMS camera_depth;
#else
layout(binding = 0) uniform sampler2D camera_depth;
#endif
layout(location = 0) uniform ivec2 picture_size;

// The nearest surface, the farthest surface, and the farthest sample, which is 0 where the sky shows.
layout(std430, binding = result_buffer) writeonly buffer Result { vec4 ranges[]; };

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    int columns = (picture_size.x + depth_block_size - 1) / depth_block_size;
    vec3 range = vec3(0.0, 1.0, 1.0);
    for (int y = 0; y < depth_block_size; ++y) {
        for (int x = 0; x < depth_block_size; ++x) {
            ivec2 pixel = min(block * depth_block_size + ivec2(x, y), picture_size - 1);
            for (int i = 0; i < SAMPLES; ++i) {
                float depth = texelFetch(camera_depth, pixel, i).r;
                range = vec3(max(range.x, depth), min(range.y, depth > 0.0 ? depth : 1.0), min(range.z, depth));
            }
        }
    }
    if (block.x < columns) ranges[block.y * columns + block.x] = vec4(range, 0.0);
}
