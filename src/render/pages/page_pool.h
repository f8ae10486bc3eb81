#pragma once

#include <functional>
#include <span>
#include <unordered_map>

#include "render/pages/page_map.h"
#include "render/shadows/glass_maps.h"

namespace gnomon {

struct PlacedPage {
    Page page;
    ivec3 place{0};  // Its lowest texel in the pool, and its layer.
};

/// Slots for pages, in the layers of a texture. A page that is no longer needed stays until its slot is, and the least
/// recently needed goes first.
class PagePool {
public:
    static constexpr int slots_per_row = glsl::page_pool_side / glsl::tile_size;
    static constexpr int slots_per_layer = slots_per_row * slots_per_row;

    struct Storage {
        GLenum format = GL_RGBA16;
        bool with_glass = false;
        size_t most_pages = 0;  // It grows with the need, and has spare slots only up to this many.

        size_t bytes_per_layer() const;
    };

    void forget_if(const std::function<bool(const Page&)>& is_stale);

    /// Sets every entry's slot, and returns the pages that must be drawn, in their order.
    std::vector<PlacedPage> assign(std::span<PageMap::value_type* const> needed, const Storage& storage);

    static ivec3 place_of(int slot);

    size_t bytes() const { return texels.bytes() + glass.bytes(); }

    gl::Texture texels;
    GlassMaps glass;

private:
    struct Entry {
        int slot = 0;
        uint64_t last_needed = 0;
    };

    void reserve(size_t needed, const Storage& storage);
    void evict(size_t count);

    std::unordered_map<Page, Entry, PageHash> entries_;
    std::vector<int> free_;
    uint64_t clock_ = 0;
};

}  // namespace gnomon
