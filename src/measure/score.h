#pragma once

#include <span>

#include "core/image.h"

namespace gnomon {

struct Truth;

/// In percent. Deep shadow and open sunlight lie at least 3 pixels from any shadow edge and 1 from any silhouette.
struct Score {
    double error = 0;  // Mean absolute difference over the judged pixels and their channels.
    double leak = 0;   // Share of deep shadow that shows more than 10% light.
    double acne = 0;   // Share of open sunlight that shows less than 90% light.
};

/// The mean of a visibility's channels, which differ only behind glass. A grey keeps its exact value.
inline float grey_of(const vec3& visibility) {
    return static_cast<float>((double{visibility.r} + visibility.g + visibility.b) / 3);
}

/// Whether there is a pixel to score.
bool judges_any(const Truth& truth);

/// `seen` is a `visibility` picture of the truth's size.
Score score(const Image<vec4>& seen, const Truth& truth);

/// The `error` view, sRGB-encoded: the truth in grey, red where `seen` is too bright, blue where it is too dark.
Image<vec4> error_picture(const Image<vec4>& seen, const Truth& truth);

/// The same colours for one pixel. `excess` is the seen value less the true one.
vec4 heat_color(float truth, float excess, bool judged);

Score mean_score(std::span<const Score> scores);

}  // namespace gnomon
