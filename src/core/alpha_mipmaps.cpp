#include "core/alpha_mipmaps.h"

#include <array>

#include "core/parallel.h"

namespace gnomon {
namespace {

constexpr float hole_weight = 1e-4F;  // So that a texel that is all hole still has a colour.

/// `texel(x, y)` gives a premultiplied colour.
template <typename Texel>
Image<vec4> halved(ivec2 size, const Texel& texel) {
    Image<vec4> half(glm::max(size / 2, 1));
    parallel_for(half.pixels.size(), [&](size_t index) {
        const ivec2 place(index % half.width, index / half.width);
        const ivec2 first = place * size / half.size(), end = (place + 1) * size / half.size();
        vec4 sum(0);
        for (int y = first.y; y < end.y; ++y) {
            for (int x = first.x; x < end.x; ++x) sum += texel(x, y);
        }
        half.pixels[index] = sum / static_cast<float>((end.x - first.x) * (end.y - first.y));
    });
    return half;
}

Image<Rgba8> encoded(const Image<vec4>& level) {
    Image<Rgba8> bytes(level.size());
    parallel_for(bytes.pixels.size(), [&](size_t index) {
        const vec4& sum = level.pixels[index];
        const vec4 color(srgb_from_linear(sum.r / sum.a), srgb_from_linear(sum.g / sum.a),
                         srgb_from_linear(sum.b / sum.a), sum.a);
        bytes.pixels[index] = glm::round(float{UINT8_MAX} * color);
    });
    return bytes;
}

}  // namespace

std::vector<Image<Rgba8>> alpha_mipmaps(const Image<Rgba8>& image, float cutoff) {
    if (image.size() == ivec2(1)) return {};
    std::array<float, UINT8_MAX + 1> linear{}, weights{};
    for (size_t byte = 0; byte < linear.size(); ++byte) {
        const float value = static_cast<float>(byte) / UINT8_MAX;
        linear[byte] = linear_from_srgb(value);
        weights[byte] = std::max(cutoff > 0 ? (value < cutoff ? 0 : 1) : value, hole_weight);
    }
    Image<vec4> level = halved(image.size(), [&](int x, int y) {
        const Rgba8& texel = image.at(x, y);
        return weights[texel.a] * vec4(linear[texel.r], linear[texel.g], linear[texel.b], 1);
    });
    std::vector levels{encoded(level)};
    while (level.size() != ivec2(1)) {
        level = halved(level.size(), [&](int x, int y) { return level.at(x, y); });
        levels.push_back(encoded(level));
    }
    return levels;
}

}  // namespace gnomon
