// Hides the pages in the table that the coarse stage has not asked for. The fine stage then sees the same pages,
// whatever earlier frames had forecast.
#include "common/uniforms.glsl"
#define SHARED
#include "pages/page_table.glsl"
#include "pages/requests.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(binding = page_table_image, rgba32i) uniform iimage2D page_table;

void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    ivec4 listed = imageLoad(page_table, place);
    ivec4 key = ivec4(listed.xyz, listed.w & page_tag_mask);
    int last = (1 << request_bits) - 1;
    int first = page_hash(key, request_bits);
    key.xyz ^= ivec3(1 << 31);

    // A page may have two entries, if a thread read one while it was being written. None lies past an empty entry.
    int need = 0;
    int probes = 0;
    ivec4 entry;
    do {
        entry = request_at((first + probes) & last);
        if (ivec4(entry.xyz, entry.w & page_tag_mask) == key) need |= entry.w >> page_tag_bits;
    } while (entry.w != 0 && ++probes < 5 * most_probes);
    if (listed.w != 0 && (need & seen_in_doubt) != seen_in_doubt) imageStore(page_table, place, ivec4(hidden_page));
}
