// Finds the greatest depth in each of a list of rectangles of the light's depth buffer, for src/render/shadows/pages/umbra.h.
#include "shadows/light_depth.glsl"

layout(local_size_x = depth_blocks_per_group) in;
layout(location = 0) uniform ivec2 range;  // The first rectangle, and their number.
// Each has its lowest texel, and one past its highest.
layout(std430, binding = tiles_buffer) readonly buffer Rectangles { ivec4 rectangles[]; };
layout(std430, binding = result_buffer) writeonly buffer Result { float results[]; };

void main() {
    if (int(gl_GlobalInvocationID.x) >= range.y) return;
    int index = range.x + int(gl_GlobalInvocationID.x);
    ivec4 box = rectangles[index];
    float greatest = 0.0;
    for (int y = box.y; y < box.w && greatest < 1.0; ++y) {
        for (int x = box.x; x < box.z; ++x) {
            for (int i = 0; i < DEPTH_SAMPLES; ++i) greatest = max(greatest, buffer_sample(ivec3(x, y, 0), i));
        }
    }
    results[index] = greatest;
}
