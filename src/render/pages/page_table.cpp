#include "render/pages/page_table.h"

#include <bit>

namespace gnomon {
namespace {

// A table has at least this many entries for each page, so that nearly every search ends at its first.
constexpr size_t entries_per_page = 8;

/// Empty if some page would be out of a search's reach.
std::vector<ivec4> hashed(const PageMap& slots, int side) {
    std::vector<ivec4> entries(static_cast<size_t>(side) * side, ivec4(0));
    for (const auto& [page, slot] : slots) {
        size_t index = glsl::page_hash(page.key(), std::countr_zero(entries.size()));
        for (int probes = 1; entries[index].w != 0; index = (index + 1) % entries.size()) {
            if (++probes > glsl::most_probes) return {};
        }
        entries[index] = page.key() + ivec4(0, 0, 0, (slot - glsl::missing_page) << glsl::page_tag_bits);
    }
    return entries;
}

}  // namespace

PageMap PageRequests::collect(const std::function<void()>& mark) {
    constexpr int most_bits = 22;  // OpenGL promises storage blocks of 128 MB.
    constexpr size_t header = 2;   // Words: see shaders/pages/requests.glsl.
    std::vector<int> words;
    for (;; bits_ += 2) {
        if (bits_ > most_bits) fail("shadow.detail: the lights need too many pages; lower it, or give lamps a range");
        words.assign(header + (size_t{4} << bits_), 0);
        words[1] = bits_;
        buffer_.upload(words, GL_STREAM_READ);
        buffer_.bind(GL_SHADER_STORAGE_BUFFER, glsl::requests_buffer);
        mark();
        buffer_.read(words);
        if (words[0] == 0) break;
    }
    PageMap requests;
    for (size_t first = header; first < words.size(); first += 4) {
        const ivec4 entry(words[first], words[first + 1], words[first + 2], words[first + 3]);
        if (entry.w == 0) continue;
        const int sign_bit = std::numeric_limits<int>::min();
        requests[Page::from_key(entry ^ ivec4(ivec3(sign_bit), 0))] |= entry.w >> glsl::page_tag_bits;
    }
    if (requests.size() * entries_per_page > size_t{1} << bits_ && bits_ < most_bits) ++bits_;
    return requests;
}

void PageTable::upload(const PageMap& slots) {
    int side = 16;
    while (static_cast<size_t>(side) * side < entries_per_page * slots.size()) side *= 2;
    std::vector<ivec4> entries;
    while ((entries = hashed(slots, side)).empty()) side *= 2;
    texture_.reshape({.format = GL_RGBA32I, .size = {side, side, 1}}, "the page table");
    texture_.upload(entries.data(), GL_INT);
}

}  // namespace gnomon
