#pragma once

#include <algorithm>
#include <vector>

#include "render/pages/page_grid.h"

namespace gnomon {

/// A number for each page: in a request, the bits that say what pixels need of it; in the table, its slot. It is sorted
/// by page, since a frame makes several of some thousand pages each, and a tree took most of the CPU's time.
using PageMap = std::vector<std::pair<Page, int>>;

/// Null if the page is not there.
inline int* find_page(PageMap& map, const Page& page) {
    const auto found = std::ranges::lower_bound(map, page, {}, &PageMap::value_type::first);
    return found != map.end() && found->first == page ? &found->second : nullptr;
}

/// Leaves one entry for each page, with its numbers combined.
template <typename Combine>
void join_repeats(PageMap& map, const Combine& combine) {
    size_t count = 0;
    for (const auto& entry : map) {
        if (count > 0 && map[count - 1].first == entry.first) {
            map[count - 1].second = combine(map[count - 1].second, entry.second);
        } else {
            map[count++] = entry;
        }
    }
    map.resize(count);
}

/// A page that is in both keeps the greater number.
inline void merge_pages(PageMap& map, const PageMap& more) {
    const auto middle = map.insert(map.end(), more.begin(), more.end());
    std::ranges::inplace_merge(map, middle, {}, &PageMap::value_type::first);
    join_repeats(map, [](int first, int second) { return std::max(first, second); });
}

}  // namespace gnomon
