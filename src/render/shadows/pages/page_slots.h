#pragma once

#include <functional>
#include <span>
#include <unordered_map>

#include "render/shadows/pages/page_grid.h"

namespace gnomon {

/// Which page lies in which slot of the pool. A page that is no longer needed stays until its slot is, and the least
/// recently needed goes first.
class PageSlots {
public:
    struct Placed {
        Page page;
        int slot = 0;
    };

    /// Adds empty slots.
    void grow_to(int capacity);
    int capacity() const { return capacity_; }

    /// Forgets the pages that are out of date.
    void erase_if(const std::function<bool(const Page&)>& is_stale);

    /// Gives every page a slot, and returns those that had none and must be drawn. There are at most `capacity()`.
    std::vector<Placed> assign(std::span<const Page> needed);

    int slot_of(const Page& page) const { return entries_.at(page).slot; }

private:
    struct Entry {
        int slot = 0;
        uint64_t last_needed = 0;
    };

    void evict(size_t count);

    std::unordered_map<Page, Entry, PageHash> entries_;
    std::vector<int> free_;
    int capacity_ = 0;
    uint64_t clock_ = 0;
};

}  // namespace gnomon
