#include "measure/difference.h"

#include <algorithm>

#include "core/format.h"
#include "measure/truth.h"

namespace gnomon {
namespace {

/// A NaN or an infinity that only one side has must fail a threshold, so it counts as wholly different.
float gap_between(float value, float reference) {
    if (value == reference) return 0;
    return std::isfinite(value - reference) ? std::abs(value - reference) : 1;
}

}  // namespace

Difference difference(const Image<vec4>& picture, const Image<vec4>& reference, float map_gain) {
    const ivec2 size = reference.size();
    Difference result{.map = Image<vec4>(size)};
    Truth truth{Image<float>(size), Image<uint8_t>(size)};
    Image<vec4> grey(size);
    double sum = 0;
    for (size_t index = 0; index < grey.pixels.size(); ++index) {
        const vec4 &a = picture.pixels[index], &b = reference.pixels[index];
        const vec3 gaps(gap_between(a.r, b.r), gap_between(a.g, b.g), gap_between(a.b, b.b));
        const bool judged = b.a > 0.5F;
        const float level = std::fmin(std::fmax(grey_of(b), 0.0F), 1.0F);
        grey.pixels[index] = vec4(grey_of(a));
        truth.visibility.pixels[index] = level;
        truth.judged.pixels[index] = judged;
        const float excess = grey_of(a) < grey_of(b) ? -grey_of(gaps) : grey_of(gaps);
        result.map.pixels[index] = heat_color(level, map_gain * excess, judged);
        if (!judged) continue;
        sum += grey_of(gaps);
        result.largest = std::max(result.largest, 100.0 * std::max({gaps.r, gaps.g, gaps.b}));
        ++result.judged_pixels;
        result.differing_pixels += gaps != vec3(0);
    }
    result.score = score(grey, truth);
    result.score.error = 100 * sum / static_cast<double>(std::max<size_t>(result.judged_pixels, 1));
    return result;
}

std::string excess_over(const Thresholds& thresholds, const Difference& found) {
    if (thresholds.max_error && found.score.error > *thresholds.max_error)
        return fmt::format("the error, {:.3g}%, is over {}%", found.score.error, *thresholds.max_error);
    if (thresholds.max_difference && found.largest > *thresholds.max_difference)
        return fmt::format("the largest difference, {:.3g}%, is over {}%", found.largest, *thresholds.max_difference);
    return "";
}

}  // namespace gnomon
