// How pages are named, asked for and found. Compiled both as GLSL and as C++ (src/render/uniforms.h).
// A page's key is its x, y and z, and in w a tag: its level plus its kind. Above the tag, w holds what pixels need of
// the page in a request, and its slot in the table. Both are hash tables with linear probing, where 0 in w is empty.

const int page_tag_bits = 8;
const int page_tag_mask = (1 << page_tag_bits) - 1;
const int page_level_mask = 63;

const int static_page = 0;    // The technique's texels, of the static casters.
const int dynamic_page = 64;  // The same of the dynamic casters.
const int base_page = 128;    // Added to either: their raw depth samples instead.
const int hidden_page = 255;  // A whole entry's w, which no look-up matches: see revise_table.comp.

// What a pixel's request says of it. With any other mix than the first or the second alone, the page is drawn.
const int seen_lit = 1;
const int seen_dark = 2;
const int seen_in_doubt = seen_lit | seen_dark;
const int near_doubt = 4;  // A pixel in doubt lies just past the page's side, and the filter carries its edge across.
// The coarse stage asks for a page as `seen_in_doubt`, or with this if only the next frames are likely to need it.
const int needed_soon = 1;

// In place of a slot in the pool.
const int missing_page = -3;
const int lit_page = -2;
const int dark_page = -1;
const int unplaced_page = 0;  // It needs one.
const int known_need_shift = 29;  // In a table that is yet to be revised, w has a need above the slot.

// Where static casters leave no light, dynamic ones change nothing.
SHARED int slot_for_need(int kind, int need) {
    if (kind == dynamic_page) return need == seen_dark ? lit_page : unplaced_page;
    return need == seen_lit ? lit_page : (need == seen_dark ? dark_page : unplaced_page);
}

const int most_probes = 32;

// Each light space adds this to the x and y of its pages. Floats cannot address more pages than it leaves room for.
const int page_index_bits = 18;
const int spaces_per_row = 1 << (31 - page_index_bits);

SHARED ivec2 space_offset(int space) {
    return ivec2(space % spaces_per_row, space / spaces_per_row) << page_index_bits;
}

// Where the search for a page starts, among 2^bits entries. Multiplicative hashing, by four unrelated odd constants.
SHARED int page_hash(ivec4 page, int bits) {
    uvec4 products = uvec4(page) * uvec4(0x9E3779B1U, 0x85EBCA77U, 0xC2B2AE3DU, 0x27D4EB2FU);
    uint sum = products.x + products.y + products.z + products.w;
    return int((sum ^ (sum >> 15)) * 0x7FEB352DU >> (32 - bits));
}
