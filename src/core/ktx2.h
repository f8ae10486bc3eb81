// KTX2 images in Basis Universal's formats, ETC1S and UASTC. The transcoder is optional: see docs/building.md.
#pragma once

#include <string_view>

#include "core/image.h"

namespace gnomon {

bool is_ktx2(std::string_view bytes);
bool can_decode_ktx2();

// Of the first image at full size. Both throw Error if it cannot be decoded.
ivec2 ktx2_size(std::string_view bytes, std::string_view name);
Image<Rgba8> decode_ktx2(std::string_view bytes, std::string_view name);

}  // namespace gnomon
