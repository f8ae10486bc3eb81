// How far a picture of a light's visibility is from the truth. Unlike the scores that users see, this counts the pixels
// beside creases and silhouettes, and finds small faults that a mean would hide.
#pragma once

#include "measure/truth.h"

namespace gnomon::test {

struct Verdict {
    double error = 0;        // The mean absolute difference, in percent.
    int patch = 0;           // Pixels in the largest connected patch that is wrong.
    bool is_bright = false;  // That patch is too bright, and not too dark.
    Image<vec4> picture;     // The drawn picture, the truth, and the wrong pixels, side by side.
};

/// A pixel is wrong if it is far brighter or darker than all of the truth nearby, so an edge may be blurred or moved
/// by `blur` pixels, or by `blur_metres` if that is more. Where the light grazes a surface, its edges may move further.
Verdict judge(const Image<vec4>& seen, const Truth& truth, const Frame& frame, int blur, double blur_metres);

}  // namespace gnomon::test
