#include "render/pages/page_pool.h"

#include <algorithm>
#include <numeric>

namespace gnomon {
namespace {

gl::TextureShape pool_shape(GLenum format, int layers) {
    return {GL_TEXTURE_2D_ARRAY, format, {glsl::page_pool_side, glsl::page_pool_side, layers}};
}

}  // namespace

size_t PagePool::Storage::bytes_per_layer() const {
    return gl::bytes_of(pool_shape(format, 1)) +
           (with_glass ? gl::bytes_of(GlassMaps::shape(glsl::page_pool_side, 1)) : 0);
}

ivec3 PagePool::place_of(int slot) {
    return {ivec2(slot % slots_per_row, slot % slots_per_layer / slots_per_row) * glsl::tile_size,
            slot / slots_per_layer};
}

void PagePool::forget_if(const std::function<bool(const Page&)>& is_stale) {
    std::erase_if(entries_, [&](const auto& entry) {
        if (!is_stale(entry.first)) return false;
        free_.push_back(entry.second.slot);
        return true;
    });
}

/// Spare slots keep the pages that have just left the picture.
void PagePool::reserve(size_t needed, const Storage& storage) {
    const auto whole_layers = [](size_t pages) { return (pages + slots_per_layer - 1) / slots_per_layer; };
    const size_t most = whole_layers(std::max(storage.most_pages, needed));
    const auto layers = static_cast<size_t>(texels.shape().size.z);
    if (texels.shape().format == storage.format && glass.exist() == storage.with_glass && layers > 0 &&
        layers <= most && layers >= std::min(whole_layers(needed + needed / 16), most))
        return;
    const auto count = static_cast<int>(std::min(whole_layers(needed + needed / 6 + 1), most));
    entries_.clear();
    free_.clear();
    texels.reshape(pool_shape(storage.format, count), "the shadow pages");
    glass.reshape(glsl::page_pool_side, storage.with_glass ? count : 0);
    free_.resize(static_cast<size_t>(count) * slots_per_layer);
    std::iota(free_.begin(), free_.end(), 0);
}

std::vector<PlacedPage> PagePool::assign(std::span<PageMap::value_type* const> needed, const Storage& storage) {
    reserve(needed.size(), storage);
    ++clock_;
    std::vector<PageMap::value_type*> missing;
    for (auto* entry : needed) {
        if (const auto found = entries_.find(entry->first); found != entries_.end()) {
            found->second.last_needed = clock_;
            entry->second = found->second.slot;
        } else {
            missing.push_back(entry);
        }
    }
    if (missing.size() > free_.size()) evict(missing.size() - free_.size());
    std::vector<PlacedPage> added;
    for (auto* entry : missing) {
        auto& [page, slot] = *entry;
        slot = free_.back();
        free_.pop_back();
        entries_[page] = {slot, clock_};
        added.push_back({page, place_of(slot)});
    }
    return added;
}

void PagePool::evict(size_t count) {
    std::vector<std::pair<uint64_t, Page>> by_age;
    by_age.reserve(entries_.size());
    for (const auto& [page, entry] : entries_) by_age.emplace_back(entry.last_needed, page);
    std::ranges::nth_element(by_age, by_age.begin() + static_cast<ptrdiff_t>(count) - 1);
    for (const auto& [age, page] : std::span(by_age).first(count)) {
        free_.push_back(entries_.at(page).slot);
        entries_.erase(page);
    }
}

}  // namespace gnomon
