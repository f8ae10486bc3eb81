#pragma once

#include <optional>

#include "render/pages/page_map.h"

namespace gnomon {

/// The coarse pages that the next frame is likely to ask for: those that recent frames needed, and their neighbours.
class PageForecast {
public:
    /// As requests. A view's first frame has none.
    std::optional<PageMap> pages() const;

    /// Takes a frame's coarse requests. Returns whether it had all those that the frame itself needs.
    bool learn(PageMap requests);

    static bool is_for_later(const PageMap::value_type& request) { return request.second == glsl::needed_soon; }

private:
    std::optional<PageMap> frames_left_;  // For which the page stays in the forecast.
};

}  // namespace gnomon
