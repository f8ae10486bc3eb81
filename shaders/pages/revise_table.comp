// Brings the table into line with a list of requests, so that no picture depends on what earlier frames had forecast.
// After the coarse stage it hides the pages that were not asked for. After the fine stage it takes the texels from those
// that have turned out to be all lit or all dark.
#include "common/uniforms.glsl"
#define SHARED
#include "pages/page_table.glsl"
#include "pages/requests.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(binding = page_table_image, rgba32i) uniform iimage2D page_table;
layout(location = 0) uniform bool is_coarse;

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

    int known_need = listed.w >> known_need_shift;
    int slot = slot_for_need(key.w & ~page_level_mask, need | known_need);
    int word = slot < 0 ? key.w | (slot - missing_page) << page_tag_bits : listed.w & ((1 << known_need_shift) - 1);
    bool is_asked = is_coarse ? need == seen_in_doubt : (need & seen_in_doubt) != 0 || known_need == seen_in_doubt;
    if (!is_asked) word = hidden_page;
    if (listed.w != 0) imageStore(page_table, place, ivec4(listed.xyz, word));
}
