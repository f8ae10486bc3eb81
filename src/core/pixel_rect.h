#pragma once

#include <algorithm>
#include <optional>

#include "core/image.h"

namespace gnomon {

struct PixelRect {
    ivec2 corner{0};  // The top left pixel.
    ivec2 size{0};

    bool contains(ivec2 pixel) const {
        return glm::all(glm::greaterThanEqual(pixel, corner)) && glm::all(glm::lessThan(pixel - corner, size));
    }

    /// Whether it has pixels, and a picture of that size holds them all.
    bool lies_in(ivec2 whole) const {
        return corner.x >= 0 && corner.y >= 0 && size.x > 0 && size.y > 0 &&
               glm::all(glm::lessThanEqual(size, whole - corner));
    }

    bool operator==(const PixelRect&) const = default;
};

/// The rectangle must lie in the image. With none, the whole image is returned.
template <typename Pixel>
Image<Pixel> cropped(Image<Pixel> image, const std::optional<PixelRect>& rect) {
    if (!rect) return image;
    Image<Pixel> part(rect->size);
    for (int y = 0; y < part.height; ++y)
        std::copy_n(&image.at(rect->corner.x, rect->corner.y + y), part.width, &part.at(0, y));
    return part;
}

}  // namespace gnomon
