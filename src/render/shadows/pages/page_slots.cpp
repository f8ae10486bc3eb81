#include "render/shadows/pages/page_slots.h"

#include <algorithm>

namespace gnomon {

void PageSlots::grow_to(int capacity) {
    while (capacity_ < capacity) free_.push_back(capacity_++);
}

void PageSlots::erase_if(const std::function<bool(const Page&)>& is_stale) {
    std::erase_if(entries_, [&](const auto& entry) {
        if (!is_stale(entry.first)) return false;
        free_.push_back(entry.second.slot);
        return true;
    });
}

std::vector<PageSlots::Placed> PageSlots::assign(std::span<const Page> needed) {
    ++clock_;
    std::vector<Placed> added;
    for (const Page& page : needed) {
        if (const auto found = entries_.find(page); found != entries_.end()) {
            found->second.last_needed = clock_;
        } else {
            added.push_back({page});
        }
    }
    if (added.size() > free_.size()) evict(added.size() - free_.size());
    for (Placed& placed : added) {
        placed.slot = free_.back();
        free_.pop_back();
        entries_[placed.page] = {placed.slot, clock_};
    }
    return added;
}

void PageSlots::evict(size_t count) {
    std::vector<std::pair<uint64_t, Page>> by_age;
    by_age.reserve(entries_.size());
    for (const auto& [page, entry] : entries_) by_age.emplace_back(entry.last_needed, page);
    std::ranges::nth_element(by_age, by_age.begin() + static_cast<ptrdiff_t>(count) - 1);
    for (const auto& [age, page] : std::span(by_age).first(count)) {
        free_.push_back(slot_of(page));
        entries_.erase(page);
    }
}

}  // namespace gnomon
