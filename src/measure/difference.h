#pragma once

#include <optional>
#include <string>

#include "measure/score.h"

namespace gnomon {

struct Difference {
    Score score;         // `error` is the mean over red, green and blue; `leak` and `acne` are of their mean.
    double largest = 0;  // Percent, of any channel.
    size_t judged_pixels = 0;
    size_t differing_pixels = 0;
    Image<vec4> map;  // Red where the picture is brighter than the reference, blue where it is darker.
};

/// Of two pictures of one size, over the pixels where the reference's alpha is above a half. `map_gain` multiplies the
/// differences in the map alone.
Difference difference(const Image<vec4>& picture, const Image<vec4>& reference, float map_gain = 1);

/// In percent. One that is not set limits nothing.
struct Thresholds {
    std::optional<double> max_error;       // On the mean.
    std::optional<double> max_difference;  // On any one pixel.
};

/// Says which threshold is passed, and by what; empty if none is.
std::string excess_over(const Thresholds& thresholds, const Difference& found);

}  // namespace gnomon
