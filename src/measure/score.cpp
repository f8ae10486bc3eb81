#include "measure/score.h"

#include <algorithm>
#include <cassert>

#include "measure/mean.h"
#include "measure/truth.h"

namespace gnomon {
namespace {

constexpr int edge_clearance = 3;  // Pixels, counted in steps along rows and columns.

// What a pixel is, or lies near.
enum Mark : uint8_t { some_light = 1, some_shade = 2, unjudged = 4 };

/// Gives each pixel the marks of its four neighbours too. Outside the picture nothing is judged.
Image<uint8_t> spread(const Image<uint8_t>& marks) {
    Image<uint8_t> result = marks;
    for (int y = 0; y < marks.height; ++y) {
        for (int x = 0; x < marks.width; ++x) {
            for (const ivec2 at : {ivec2(x - 1, y), ivec2(x + 1, y), ivec2(x, y - 1), ivec2(x, y + 1)}) {
                const bool inside = at.x >= 0 && at.y >= 0 && at.x < marks.width && at.y < marks.height;
                result.at(x, y) |= inside ? marks.at(at.x, at.y) : uint8_t{unjudged};
            }
        }
    }
    return result;
}

Image<uint8_t> marks_of(const Truth& truth) {
    Image<uint8_t> marks(truth.judged.size(), unjudged);
    for (size_t index = 0; index < marks.pixels.size(); ++index) {
        const float value = grey_of(truth.color(index));
        if (truth.judged.pixels[index] == 0) continue;
        marks.pixels[index] = (value > 0.02F ? some_light : 0) | (value < 0.98F ? some_shade : 0);
    }
    return marks;
}

}  // namespace

bool judges_any(const Truth& truth) {
    return std::ranges::any_of(truth.judged.pixels, [](auto judged) { return judged != 0; });
}

Score score(const Image<vec4>& seen, const Truth& truth) {
    assert(seen.size() == truth.visibility.size());
    const Image<uint8_t> adjacent = spread(marks_of(truth));
    Image<uint8_t> around = adjacent;
    for (int step = 1; step < edge_clearance; ++step) around = spread(around);

    Mean error, leak, acne;
    for (size_t index = 0; index < seen.pixels.size(); ++index) {
        if (truth.judged.pixels[index] == 0) continue;
        const float value = grey_of(seen.pixels[index]);
        error.add(grey_of(glm::abs(vec3(seen.pixels[index]) - truth.color(index))));
        if ((adjacent.pixels[index] & unjudged) != 0) continue;
        if ((around.pixels[index] & some_light) == 0) leak.add(value > 0.1F);
        if ((around.pixels[index] & some_shade) == 0) acne.add(value < 0.9F);
    }
    return {error.percent(), leak.percent(), acne.percent()};
}

vec4 heat_color(float truth, float excess, bool judged) {
    if (!judged) return {vec3(0.03F + 0.12F * truth), 1};
    const vec3 tint = excess > 0 ? vec3(1, 0.2F, 0.12F) : vec3(0.15F, 0.45F, 1);
    // Half a unit of error already shows at full strength: most errors worth seeing are small.
    return {glm::mix(vec3(0.1F + 0.35F * truth), tint, std::min(2 * std::abs(excess), 1.0F)), 1};
}

Image<vec4> error_picture(const Image<vec4>& seen, const Truth& truth) {
    assert(seen.size() == truth.visibility.size());
    Image<vec4> picture(seen.size());
    for (size_t index = 0; index < seen.pixels.size(); ++index) {
        const vec3 gaps = vec3(seen.pixels[index]) - truth.color(index);
        const float excess = std::copysign(grey_of(glm::abs(gaps)), grey_of(gaps));
        picture.pixels[index] = heat_color(grey_of(truth.color(index)), excess, truth.judged.pixels[index] != 0);
    }
    return picture;
}

Score mean_score(std::span<const Score> scores) {
    Score mean;
    const auto count = static_cast<double>(scores.size());
    for (const Score& one : scores) {
        mean = {mean.error + one.error / count, mean.leak + one.leak / count, mean.acne + one.acne / count};
    }
    return mean;
}

}  // namespace gnomon
