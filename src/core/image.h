#pragma once

#include <cstddef>
#include <glm/ext/vector_uint4_sized.hpp>
#include <vector>

#include "core/math.h"

namespace gnomon {

/// Rows run from the top down, so texture coordinate (0, 0) is the top left corner, as in glTF.
template <typename Pixel>
struct Image {
    int width = 0;
    int height = 0;
    std::vector<Pixel> pixels;

    Image() = default;
    explicit Image(ivec2 size, Pixel fill = Pixel{})
        : width(size.x), height(size.y), pixels(static_cast<size_t>(size.x) * size.y, fill) {}

    ivec2 size() const { return {width, height}; }
    bool empty() const { return pixels.empty(); }
    Pixel& at(int x, int y) { return pixels[static_cast<size_t>(y) * width + x]; }
    const Pixel& at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }
    bool operator==(const Image&) const = default;
};

using Rgba8 = glm::u8vec4;

}  // namespace gnomon
