#pragma once

#include "core/image_io.h"
#include "core/parallel.h"

namespace gnomon {

/// A lightmap's page in 8-bit sRGB, in which the value `white` is 255. Alpha stays linear.
inline Image<Rgba8> srgb_page(Image<vec4> page, float white) {
    parallel_for(page.pixels.size(), [&](size_t index) {
        vec4& texel = page.pixels[index];
        for (int channel = 0; channel < 3; ++channel) texel[channel] = srgb_from_linear(texel[channel] / white);
    });
    return to_bytes(page);
}

}  // namespace gnomon
