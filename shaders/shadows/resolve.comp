// The first of the three plain passes: depth samples to moments, a texel per thread, over the whole map.
#include "shadows/resolve.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(binding = 0, TARGET_FORMAT) writeonly uniform image2DArray target;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (is_in_map(texel)) imageStore(target, ivec3(texel, 0), resolve(texel, 0.0));
}
