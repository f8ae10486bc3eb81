// Resolve and both blurs in one pass, for CPUs, where shared memory and barriers are expensive.
// Each thread slides a window down a strip of a tile. Nothing is stored in between, so moments are rounded once.
#include "shadows/resolve.glsl"

const int blur_radius = BLUR_TAPS / 2;
// A wider strip repeats fewer resolves, but its window has to fit in a GPU's 256 vector registers.
const int strip_width = BLUR_TAPS <= 5 ? 8 : BLUR_TAPS <= 9 ? 4 : BLUR_TAPS <= 15 ? 2 : 1;

layout(local_size_x = tile_size / strip_width) in;
layout(binding = 0, TARGET_FORMAT) writeonly uniform image2DArray target;
layout(location = 0) uniform float weights[BLUR_TAPS];

void main() {
    FilterTile tile = tiles[gl_WorkGroupID.z];
    ivec2 corner = tile.source + ivec2(gl_LocalInvocationID.x * strip_width, 0);
    // pending[x][i] is the unfinished sum for the texel that is due i rows from now.
    vec4 pending[strip_width][BLUR_TAPS];
    for (int x = 0; x < strip_width; ++x) {
        for (int i = 0; i < BLUR_TAPS; ++i) pending[x][i] = vec4(0.0);
    }

    for (int y = -blur_radius; y < tile_size + blur_radius; ++y) {
        vec4 row[strip_width + 2 * blur_radius];
        for (int x = 0; x < row.length(); ++x) row[x] = resolve(corner + ivec2(x - blur_radius, y), tile.box_centre);

        for (int x = 0; x < strip_width; ++x) {
            vec4 across = vec4(0.0);
            for (int i = 0; i < BLUR_TAPS; ++i) across += weights[i] * row[x + i];
            for (int i = 0; i < BLUR_TAPS; ++i) {
                vec4 so_far = i + 1 < BLUR_TAPS ? pending[x][min(i + 1, BLUR_TAPS - 1)] : vec4(0.0);
                pending[x][i] = so_far + weights[i] * across;
            }
            ivec2 due = corner + ivec2(x, y - blur_radius);
            if (y >= blur_radius && is_in_map(due)) {
                ivec3 stored = ivec3(due - tile.source + tile.target, tile.target_layer);
                imageStore(target, stored, pack_texel(pending[x][0], view.moment_bias));
            }
        }
    }
}
