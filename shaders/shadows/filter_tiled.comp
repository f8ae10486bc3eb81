// Resolve and both blurs in one pass, for GPUs: each group works on a square in shared memory (after Peters,
// "Non-Linearly Quantized Moment Shadow Maps", HPG 2017). Moments are rounded once.
#include "shadows/resolve.glsl"

const int blur_radius = BLUR_TAPS / 2;
const int side = tiled_group_side;
const int padded_side = side + 2 * blur_radius;

layout(local_size_x = side, local_size_y = side) in;
layout(binding = 0, TARGET_FORMAT) writeonly uniform image2DArray target;
layout(location = 0) uniform float weights[BLUR_TAPS];

// Resolving a band at a time keeps 31 taps within the 32 KB that OpenGL promises.
shared vec4 band[side][padded_side];
shared vec4 across[padded_side][side];

void main() {
    FilterTile tile = tiles[gl_WorkGroupID.z];
    ivec2 corner = tile.source + ivec2(gl_WorkGroupID.xy) * side;
    ivec2 local = ivec2(gl_LocalInvocationID.xy);

    for (int first_row = 0; first_row < padded_side; first_row += side) {
        int row = first_row + local.y;
        if (row < padded_side) {
            for (int x = local.x; x < padded_side; x += side) {
                band[local.y][x] = resolve(corner + ivec2(x, row) - blur_radius, tile.box_centre);
            }
        }
        memoryBarrierShared();
        barrier();
        if (row < padded_side) {
            vec4 sum = vec4(0.0);
            for (int i = 0; i < BLUR_TAPS; ++i) sum += weights[i] * band[local.y][local.x + i];
            across[row][local.x] = sum;
        }
        memoryBarrierShared();
        barrier();
    }

    vec4 sum = vec4(0.0);
    for (int i = 0; i < BLUR_TAPS; ++i) sum += weights[i] * across[local.y + i][local.x];
    ivec3 stored = ivec3(corner + local - tile.source + tile.target, tile.target_layer);
    if (is_in_map(corner + local)) imageStore(target, stored, pack_texel(sum, view.moment_bias));
}
