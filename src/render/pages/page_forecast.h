#pragma once

#include "render/pages/page_map.h"

namespace gnomon {

/// The coarse pages that the next frame is likely to ask for: those that recent frames needed, and their neighbours.
class PageForecast {
public:
    /// As requests. Empty while forecasts keep failing, as they do when the camera or a light moves fast.
    PageMap pages() const;

    /// Takes a frame's coarse requests, and removes those that are only `needed_soon`. Returns whether all the others
    /// were forecast.
    bool learn(PageMap& requests);

private:
    PageMap frames_left_;  // For which the page stays in the forecast.
    int misses_ = 0;       // In a row.
};

}  // namespace gnomon
