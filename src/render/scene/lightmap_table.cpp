#include "render/scene/lightmap_table.h"

#include <unordered_map>

#include "core/parallel.h"

namespace gnomon {
namespace {

/// Each word has a coordinate in its upper 24 bits. The two low bytes hold 11 bits of the page and 5 of the chart.
glm::uvec2 packed_corner(const FacePlacement& face, uint32_t corner) {
    constexpr float steps = 1 << 24;
    const glm::uvec2 uv = glm::clamp(glm::round(face.uvs[corner] * steps), 0.0F, steps - 1);
    const auto tag = static_cast<uint32_t>(face.page) | static_cast<uint32_t>(face.chart) << glsl::table_page_bits;
    return uv << 8U | (glm::uvec2(tag, tag >> 8U) & 0xFFU);
}

glm::uvec4 entry_of(const LightmapTable::Copy& copy, uint32_t corner) {
    const MeshLayout& layout = *copy.layout;
    const uint32_t triangle = corner / 3;
    const uint32_t within = copy.mirrored ? (3 - corner % 3) % 3 : corner % 3;
    return {packed_corner(layout.front[triangle], within),
            packed_corner((layout.back.empty() ? layout.front : layout.back)[triangle], within)};
}

/// The mixing function of SplitMix64 (Steele, Lea and Flood, 2014).
uint64_t mixed(uint64_t value) {
    value = (value ^ value >> 30U) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27U) * 0x94D049BB133111EBU;
    return value ^ value >> 31U;
}

}  // namespace

LightmapTable::Entries LightmapTable::add(std::vector<Copy> copies) {
    if (copies.empty()) return {};
    // Corners share a number if they have the same entry in every copy.
    std::vector<uint64_t> hashes(3 * copies.front().layout->front.size());
    parallel_ranges(hashes.size(), [&](size_t begin, size_t end) {
        for (const Copy& copy : copies) {
            for (size_t corner = begin; corner < end; ++corner) {
                const glm::u64vec4 entry = entry_of(copy, static_cast<uint32_t>(corner));
                hashes[corner] = mixed(mixed(hashes[corner] + (entry.x << 32U | entry.y)) + (entry.z << 32U | entry.w));
            }
        }
    });
    Group& group = groups_.emplace_back(Group{std::move(copies)});
    Entries entries{.numbers = {.front = std::vector<FacePlacement>(hashes.size() / 3)}, .first = size_};
    std::unordered_map<uint64_t, size_t> numbers;
    for (uint32_t corner = 0; corner < hashes.size(); ++corner) {
        const auto [found, is_new] = numbers.try_emplace(hashes[corner], numbers.size());
        if (is_new) group.corners.push_back(corner);
        entries.numbers.front[corner / 3].uvs[corner % 3].x = static_cast<float>(found->second);
    }
    entries.count = group.corners.size();
    size_ += entries.count * group.copies.size();
    return entries;
}

void LightmapTable::upload() {
    if (size_ == 0) return;
    constexpr int width = glsl::lightmap_table_width;
    texture_.reshape({.format = GL_RGBA32UI, .size = {width, (size_ + width - 1) / width, 1}},
                     "the instances' lightmap coordinates");
    // Row by row, so that there is never a second copy of the table.
    std::vector<glm::uvec4> row;
    int y = 0;
    const auto flush = [&] {
        glTextureSubImage2D(texture_.id(), 0, 0, y++, static_cast<GLsizei>(row.size()), 1, GL_RGBA_INTEGER,
                            GL_UNSIGNED_INT, row.data());
        row.clear();
    };
    for (const Group& group : std::exchange(groups_, {})) {
        for (const Copy& copy : group.copies) {
            for (const uint32_t corner : group.corners) {
                row.push_back(entry_of(copy, corner));
                if (row.size() == width) flush();
            }
        }
    }
    if (!row.empty()) flush();
}

}  // namespace gnomon
