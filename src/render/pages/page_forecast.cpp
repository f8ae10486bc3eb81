#include "render/pages/page_forecast.h"

#include <algorithm>

namespace gnomon {

PageMap PageForecast::pages() const {
    constexpr int most_misses = 1;
    if (misses_ > most_misses) return {};
    PageMap requests = ages_;
    for (auto& [page, need] : requests) need = glsl::seen_in_doubt;
    return requests;
}

bool PageForecast::learn(PageMap& requests) {
    const auto is_for_later = [](const auto& request) { return request.second == glsl::needed_soon; };
    const bool was_right = std::ranges::all_of(
        requests, [&](const auto& request) { return is_for_later(request) || ages_.contains(request.first); });
    misses_ = was_right ? 0 : misses_ + 1;

    constexpr int frames_kept = 8;  // Marking is sparse, so a thin thing's page comes and goes.
    for (auto& [page, age] : ages_) ++age;
    std::erase_if(ages_, [&](const auto& entry) { return entry.second > frames_kept; });
    for (const auto& [page, need] : requests) ages_[page] = 0;
    std::erase_if(requests, is_for_later);
    return was_right;
}

}  // namespace gnomon
