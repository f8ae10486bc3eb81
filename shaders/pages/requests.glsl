// The set of pages that a marking pass asks for. Its content does not depend on the order of the threads.
#if MARKING

layout(std430, binding = requests_buffer) coherent buffer Requests {
    int has_overflowed;
    int request_bits;  // There are 2^bits entries,
    int requests[];    // of four words each. x, y and z are stored with their sign bits flipped, so that 0 is empty.
};

ivec4 request_at(int index) {
    return ivec4(requests[4 * index], requests[4 * index + 1], requests[4 * index + 2], requests[4 * index + 3]);
}

void request_page(ivec4 key, int need) {
    int last = (1 << request_bits) - 1;
    int index = page_hash(key, request_bits);
    key.xyz ^= ivec3(1 << 31);
    need <<= page_tag_bits;

    // Nearly always another pixel has asked for the same already.
    ivec4 entry;
    bool is_other;
    int probes = 0;
    do {
        entry = request_at(index);
        is_other = entry.w != 0 && ivec4(entry.xyz, entry.w & page_tag_mask) != key;
        index = (index + int(is_other)) & last;
    } while (is_other && ++probes < most_probes);

    // An atomic has 32 bits, so the words are claimed in turn. A thread goes on only while they agree with its key, so
    // a finished entry is one thread's whole key. One atomic serves all steps, since a CPU pays for each in the code.
    bool is_done = !is_other && (entry.w & need) == need && entry.xyz == key.xyz;
    int word = 0;
    int expected = 0;
    int most_steps = has_overflowed != 0 ? 0 : 4 * most_probes;  // A full list is marked again, in a larger one.
    for (int step = 0; !is_done && step < most_steps; ++step) {
        int wanted = word < 3 ? key[word] : expected | key.w | need;
        int old = atomicCompSwap(requests[4 * index + word], expected, wanted);
        bool agrees = old == expected || (word < 3 ? old == wanted : (old & page_tag_mask) == key.w);
        is_done = agrees && word == 3 && (old == expected || (old & need) == need);
        expected = agrees && word == 3 ? old : 0;
        word = agrees ? min(word + 1, 3) : 0;
        index = (index + int(!agrees)) & last;
    }
    if (!is_done) has_overflowed = 1;
}

#endif
