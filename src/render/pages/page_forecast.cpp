#include "render/pages/page_forecast.h"

#include <algorithm>

namespace gnomon {

PageMap PageForecast::pages() const {
    constexpr int most_misses = 1;
    if (misses_ > most_misses) return {};
    PageMap requests = frames_left_;
    for (auto& [page, need] : requests) need = glsl::seen_in_doubt;
    return requests;
}

bool PageForecast::learn(PageMap& requests) {
    const auto is_for_later = [](const auto& request) { return request.second == glsl::needed_soon; };
    const bool was_right = std::ranges::all_of(requests, [&](const auto& request) {
        return is_for_later(request) || find_page(frames_left_, request.first) != nullptr;
    });
    misses_ = was_right ? 0 : misses_ + 1;

    for (auto& [page, frames] : frames_left_) --frames;
    constexpr int frames_kept = 8;  // Marking is sparse, so a thin thing's page comes and goes.
    PageMap asked = requests;
    for (auto& entry : asked) entry.second = is_for_later(entry) ? 1 : frames_kept;
    merge_pages(frames_left_, asked);
    std::erase_if(frames_left_, [](const auto& entry) { return entry.second == 0; });
    std::erase_if(requests, is_for_later);
    return was_right;
}

}  // namespace gnomon
