#include "io/gltf/meshopt_codecs.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace gnomon::gltf {
namespace {

// The stream is a header byte, blocks of elements, and a tail. A block holds one plane of deltas for each byte of an
// element. The tail holds the values that the first deltas apply to, and then each word's kind of delta.
constexpr size_t word_bytes = 4;
constexpr size_t group_size = 16;  // Deltas that are packed with the same number of bits.
constexpr size_t max_block_elements = 256;
constexpr size_t max_block_bytes = 8192;
constexpr size_t min_tail_bytes = 24;

using DeltaPlane = std::array<uint8_t, max_block_elements>;

/// From a list of two-bit fields, which start at each byte's lowest bit.
unsigned two_bit_field(const uint8_t* fields, size_t index) {
    return fields[index / 4] >> (index % 4 * 2) & 3U;
}

class DeltaReader {
public:
    explicit DeltaReader(std::string_view blocks) : rest_(blocks) {}

    bool is_damaged() const { return damaged_; }
    bool is_at_end() const { return rest_.empty(); }

    /// Gives zeros past the end. `count` is at most a plane's size.
    const uint8_t* take(size_t count) {
        static constexpr DeltaPlane zeros{};
        damaged_ = damaged_ || count > rest_.size();
        if (damaged_) return zeros.data();
        const char* bytes = rest_.data();
        rest_.remove_prefix(count);
        return reinterpret_cast<const uint8_t*>(bytes);
    }

    DeltaPlane plane(unsigned control, size_t count) {
        constexpr unsigned all_zero = 2;
        constexpr unsigned verbatim = 3;
        constexpr std::array<unsigned, 5> widths{0, 1, 2, 4, 8};  // Controls 0 and 1 choose the first or last four.
        DeltaPlane deltas{};
        if (control == verbatim) std::copy_n(take(count), count, deltas.begin());
        if (control == verbatim || control == all_zero) return deltas;
        const size_t groups = (count + group_size - 1) / group_size;
        const uint8_t* choices = take((groups + 3) / 4);
        for (size_t group = 0; group < groups; ++group) {
            read_group(widths[control + two_bit_field(choices, group)], &deltas[group * group_size]);
        }
        return deltas;
    }

private:
    /// A narrow delta with all its bits set stands for a whole byte, which follows the group.
    void read_group(unsigned bits, uint8_t* deltas) {
        if (bits == 0) return;
        const uint8_t* packed = take(group_size * bits / 8);
        const unsigned all_set = (1U << bits) - 1;
        for (unsigned index = 0; index < group_size; ++index) {
            const unsigned position = index * bits % 8;
            const unsigned shift = bits == 1 ? position : 8 - bits - position;
            const unsigned delta = packed[index * bits / 8] >> shift & all_set;
            deltas[index] = static_cast<uint8_t>(bits < 8 && delta == all_set ? *take(1) : delta);
        }
    }

    std::string_view rest_;
    bool damaged_ = false;
};

enum class DeltaKind { bytes, halves, exclusive_or };

/// The low two bits of `channel` are a DeltaKind, and the high four rotate an exclusive or.
uint32_t apply_delta(uint32_t before, uint32_t delta, uint8_t channel) {
    const auto kind = static_cast<DeltaKind>(channel & 3);
    if (kind == DeltaKind::exclusive_or) return before ^ std::rotr(delta, channel >> 4);
    const unsigned bits = kind == DeltaKind::bytes ? 8 : 16;
    const uint32_t mask = (1U << bits) - 1;
    uint32_t after = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        const uint32_t zigzag = delta >> shift & mask;
        const uint32_t change = zigzag % 2 == 0 ? zigzag / 2 : ~(zigzag / 2);
        after |= (((before >> shift) + change) & mask) << shift;
    }
    return after;
}

template <typename Stored>
void decode_colors(std::span<char> elements) {
    using Signed = std::make_signed_t<Stored>;
    constexpr float full = std::numeric_limits<Stored>::max();
    std::array<Stored, 4> color{};
    for (size_t at = 0; at < elements.size(); at += sizeof(color)) {
        std::memcpy(color.data(), &elements[at], sizeof(color));
        // Alpha's highest set bit tells how many bits the channels were quantised to. Alpha itself has one less.
        const int most = (1 << std::bit_width(color[3] | 1U)) - 1;
        const int luma = color[0];
        const auto orange = static_cast<Signed>(color[1]);
        const auto green = static_cast<Signed>(color[2]);
        const int alpha = (color[3] << 1 & most) | (color[3] & 1);
        const std::array rgba{luma + orange - green, luma + green, luma - orange - green, alpha};
        std::ranges::transform(rgba, color.begin(), [most](int value) {
            return static_cast<Stored>(std::lround(std::clamp(value, 0, most) * (full / static_cast<float>(most))));
        });
        std::memcpy(&elements[at], color.data(), sizeof(color));
    }
}

}  // namespace

bool decode_attributes_v1(std::string_view stream, size_t stride, std::span<char> elements) {
    const size_t words = stride / word_bytes;
    const size_t tail_bytes = std::max(stride + words, min_tail_bytes);
    if (stream.size() < 1 + tail_bytes) return false;
    const std::string_view channels = stream.substr(stream.size() - words);
    if (std::ranges::any_of(channels, [](char channel) { return (channel & 3) == 3; })) return false;
    std::array<uint32_t, max_block_elements / word_bytes> latest{};
    std::memcpy(latest.data(), channels.data() - stride, stride);

    DeltaReader reader(stream.substr(1, stream.size() - 1 - tail_bytes));
    const size_t total = elements.size() / stride;
    const size_t block = std::min(max_block_bytes / stride / group_size * group_size, max_block_elements);
    for (size_t first = 0; first < total && !reader.is_damaged(); first += block) {
        const size_t count = std::min(block, total - first);
        const uint8_t* controls = reader.take(words);
        for (size_t word = 0; word < words; ++word) {
            std::array<uint32_t, max_block_elements> deltas{};
            for (size_t byte = 0; byte < word_bytes; ++byte) {
                const DeltaPlane plane = reader.plane(two_bit_field(controls + word, byte), count);
                for (size_t index = 0; index < count; ++index) deltas[index] |= uint32_t{plane[index]} << (8 * byte);
            }
            for (size_t index = 0; index < count; ++index) {
                latest[word] = apply_delta(latest[word], deltas[index], static_cast<uint8_t>(channels[word]));
                std::memcpy(&elements[(first + index) * stride + word * word_bytes], &latest[word], word_bytes);
            }
        }
    }
    return reader.is_at_end() && !reader.is_damaged();
}

void decode_color_filter(std::span<char> elements, size_t stride) {
    if (stride == word_bytes) return decode_colors<uint8_t>(elements);
    decode_colors<uint16_t>(elements);
}

}  // namespace gnomon::gltf
