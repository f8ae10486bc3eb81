// Builds the summed-area table of a map in two passes of prefix sums: first down the columns, which also resolves
// the samples, then along the ROWS.
#include "shadows/resolve.glsl"

layout(binding = 0, rgba32ui) uniform uimage2DArray table;

const int along = ROWS != 0 ? 0 : 1;

uvec4 summand(ivec2 texel) {
#if ROWS
    return imageLoad(table, ivec3(texel, view.layer));
#else
    return summed_area_quantize(resolve(texel, 0.0), TABLE_UNIT);
#endif
}

#if PARALLEL_SCAN

// A work group scans one line, a segment at a time (Hillis and Steele, "Data Parallel Algorithms", 1986).
const int segment = 128;
layout(local_size_x = segment) in;
shared uvec4 sums[2][segment];  // Each step reads one copy and writes the other.

void main() {
    int lane = int(gl_LocalInvocationID.x);
    ivec2 texel = ivec2(gl_WorkGroupID.xx);
    uvec4 carry = uvec4(0);
    for (int first = 0; first < view.resolution; first += segment) {
        texel[along] = first + lane;
        bool is_inside = is_in_map(texel);
        uvec4 sum = is_inside ? summand(texel) : uvec4(0);
        int side = 0;
        for (int stride = 1; stride <= segment; stride *= 2, side = 1 - side) {
            sums[side][lane] = sum;
            memoryBarrierShared();
            barrier();
            if (lane >= stride) sum += sums[side][lane - stride];
        }
        if (is_inside) imageStore(table, ivec3(texel, view.layer), carry + sum);
        carry += sums[1 - side][segment - 1];  // The last step added nothing, so it stored the finished sums.
        barrier();
    }
}

#else

// A thread sums one line. That is the least work, which is what counts on a CPU.
layout(local_size_x = serial_scans_per_group) in;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xx);
    if (!is_in_map(texel)) return;
    uvec4 sum = uvec4(0);
    for (texel[along] = 0; texel[along] < view.resolution; ++texel[along]) {
        sum += summand(texel);
        imageStore(table, ivec3(texel, view.layer), sum);
    }
}

#endif
