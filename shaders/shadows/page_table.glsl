// The hash table from pages to their slots in the pool. Compiled both as GLSL and as C++ (src/render/uniforms.h).
// It uses linear probing. An entry holds a page's x, y and z, and in w its tag and its slot plus 1; empty ones hold 0.

const int page_tag_bits = 8;
const int dynamic_only_tag = 128;  // Added to the level, for pages that hold only the dynamic casters.
const int dynamic_level_offset = 1;  // Such pages are this many levels coarser than the others.

// A point that the shadow terminator lifts reads a level on which it moves by at most this many texels, so that it
// stays near the pages that were marked for its surface.
const float most_lift = 32.0F;

// The lamps' pages share one table. There, each light space adds this to the x and y of its pages.
SHARED ivec2 space_offset(int space) {
    const int index_bits = 18;  // Floats cannot address more pages than this leaves room for.
    const int spaces_per_row = 1 << (31 - index_bits);
    return ivec2(space % spaces_per_row, space / spaces_per_row) << index_bits;
}

// Where the search for a page starts, among 2^bits entries. Multiplicative hashing, by four unrelated odd constants.
SHARED int page_hash(ivec4 page, int bits) {
    uvec4 products = uvec4(page) * uvec4(0x9E3779B1U, 0x85EBCA77U, 0xC2B2AE3DU, 0x27D4EB2FU);
    return int((products.x + products.y + products.z + products.w) >> (32 - bits));
}
