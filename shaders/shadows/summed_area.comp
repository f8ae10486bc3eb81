// Builds the summed-area table of a rectangle: first a thread per column resolves and sums, then a thread per row.
// A box's sum involves only the texels inside it, so what lies outside the rectangle does not matter.
#include "shadows/resolve.glsl"

layout(local_size_x = 32) in;
layout(binding = 0, rgba32ui) uniform uimage2DArray table;
layout(location = 1) uniform ivec4 rectangle;  // Its lowest texel, and one past its highest.

void main() {
    const int along = ROWS != 0 ? 0 : 1;
    ivec2 texel = rectangle.xy;
    texel[1 - along] += int(gl_GlobalInvocationID.x);
    if (any(greaterThanEqual(texel, rectangle.zw))) return;

    uvec4 sum = uvec4(0);
    for (; texel[along] < rectangle[2 + along]; ++texel[along]) {
#if ROWS
        sum += imageLoad(table, ivec3(texel, cascade));
#else
        sum += summed_area_quantize(resolve(texel), TABLE_UNIT);
#endif
        imageStore(table, ivec3(texel, cascade), sum);
    }
}
