#include "render/pages/page_table.h"

#include <algorithm>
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

// A list of requests in shaders/pages/requests.glsl. Each starts at a multiple of 256 bytes, as any driver allows.
constexpr size_t header_words = 2;
constexpr int fewest_bits = 10;
constexpr int most_bits = 22;  // OpenGL promises storage blocks of 128 MB.

size_t list_words(int bits) {
    return 64 + (size_t{4} << bits);
}

/// Empty if the list has overflowed. Sets `bits` to the size that suits the next one.
std::optional<PageMap> parse_list(std::span<const int> words, int& bits) {
    if (words[0] != 0) {
        bits += 2;
        if (bits > most_bits) fail("shadow.detail: the lights need too many pages; lower it, or give lamps a range");
        return {};
    }
    PageMap requests;
    for (size_t first = header_words; first < header_words + (size_t{4} << bits); first += 4) {
        if (words[first + 3] == 0) continue;
        const ivec4 entry(words[first], words[first + 1], words[first + 2], words[first + 3]);
        const int sign_bit = std::numeric_limits<int>::min();
        requests.emplace_back(Page::from_key(entry ^ ivec4(ivec3(sign_bit), 0)), entry.w >> glsl::page_tag_bits);
    }
    std::ranges::sort(requests, {}, &PageMap::value_type::first);
    join_repeats(requests, std::bit_or());
    const auto suited = static_cast<int>(std::bit_width(requests.size() * entries_per_page / 2));
    bits = std::clamp(std::clamp(bits, suited, suited + 1), fewest_bits, most_bits);
    return requests;
}

}  // namespace

std::vector<int> PageRequests::run(const Marking& marking) {
    const std::array stages{&marking.coarse, &marking.fine};
    const std::array<size_t, 2> first{0, list_words(bits_[0])};
    std::vector<int> words(first[1] + list_words(bits_[1]));
    for (size_t i = 0; i < 2; ++i) words[first[i] + 1] = bits_[i];
    buffer_.upload(words, GL_DYNAMIC_COPY);
    for (size_t i = 0; i < 2; ++i) {
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, glsl::requests_buffer, buffer_.id(),
                          static_cast<GLintptr>(first[i] * sizeof(int)),
                          static_cast<GLsizeiptr>(list_words(bits_[i]) * sizeof(int)));
        if (*stages[i]) (*stages[i])();
    }
    return words;
}

Requests PageRequests::collect(const Marking& marking) {
    for (;;) {
        std::vector<int> words = run(marking);
        buffer_.read(words);
        const std::span second = std::span(words).subspan(list_words(bits_[0]));
        std::optional<PageMap> coarse = marking.coarse ? parse_list(words, bits_[0]) : PageMap();
        std::optional<PageMap> fine = marking.fine ? parse_list(second, bits_[1]) : PageMap();
        if (coarse && fine) return {std::move(*coarse), std::move(*fine)};
    }
}

void PageTable::revise(gl::Programs& programs, bool is_coarse) const {
    texture_.bind_as_image(glsl::page_table_image, GL_READ_WRITE);
    programs.use({{"pages/revise_table.comp"}, gl::Defines().set("MARKING", true)});
    glUniform1i(0, is_coarse ? 1 : 0);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    const GLuint groups = groups_for(texture_.shape().size.x, glsl::image_group_side);
    glDispatchCompute(groups, groups, 1);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
    bind();
}

void PageTable::upload(const PageMap& slots) {
    int side = 16;
    while (static_cast<size_t>(side) * side < entries_per_page * slots.size()) side *= 2;
    std::vector<ivec4> entries;
    while ((entries = hashed(slots, side)).empty()) side *= 2;
    texture_.reshape({.format = GL_RGBA32I, .size = {side, side, 1}}, "the page table");
    texture_.upload(entries.data(), GL_INT);
    bind();
}

}  // namespace gnomon
