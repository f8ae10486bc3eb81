#pragma once

#include "measure/score.h"

namespace gnomon {

struct Difference {
    Score score;         // `error` is the mean over red, green and blue; `leak` and `acne` are of their mean.
    double largest = 0;  // Percent, of any channel.
    size_t judged_pixels = 0;
    size_t differing_pixels = 0;
    Image<vec4> map;  // Red where the picture is brighter than the reference, blue where it is darker.
};

/// Of two pictures of one size, over the pixels where the reference's alpha is above a half.
Difference difference(const Image<vec4>& picture, const Image<vec4>& reference);

}  // namespace gnomon
