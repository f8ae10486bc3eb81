#include "render/pages/page_forecast.h"

#include <algorithm>

namespace gnomon {

std::optional<PageMap> PageForecast::pages() const {
    if (!frames_left_) return {};
    PageMap requests = *frames_left_;
    for (auto& [page, need] : requests) need = glsl::seen_in_doubt;
    return requests;
}

bool PageForecast::learn(PageMap requests) {
    PageMap& kept = frames_left_ ? *frames_left_ : frames_left_.emplace();
    const ptrdiff_t missed = std::ranges::count_if(
        requests, [&](const auto& request) { return !is_for_later(request) && !find_page(kept, request.first); });

    // Marking is sparse, so a thin thing's page comes and goes. But fast motion soon leaves a page behind.
    constexpr int frames_kept = 8;
    const bool is_fast = 10 * missed > std::ssize(requests);
    for (auto& [page, frames] : kept) frames -= is_fast ? frames_kept : 1;
    for (auto& entry : requests) entry.second = is_for_later(entry) ? 1 : frames_kept;
    merge_pages(kept, requests);
    std::erase_if(kept, [](const auto& entry) { return entry.second <= 0; });
    return missed == 0;
}

}  // namespace gnomon
