// For the pixel inspector: the depth buffer's samples in a window around a texel.
#include "shadows/light_depth.glsl"

layout(local_size_x = 1) in;
layout(location = 0) uniform ivec4 centre;  // z is the layer, and w the buffer's side.

// By row, then column, then sample.
layout(std430, binding = result_buffer) writeonly buffer Result { float values[]; };

void main() {
    const int side = 2 * inspection_radius + 1;
    for (int i = 0; i < side * side; ++i) {
        ivec2 texel = clamp(centre.xy + ivec2(i % side, i / side) - inspection_radius, 0, centre.w - 1);
        for (int j = 0; j < DEPTH_SAMPLES; ++j) values[i * DEPTH_SAMPLES + j] = buffer_sample(ivec3(texel, centre.z), j);
    }
}
