#pragma once

#include <string_view>

#include "core/image.h"

namespace gnomon {

bool is_exr(std::string_view bytes);

/// Reads R, G, B and A. A Y channel, or a single channel of any name, gives grey.
/// Alpha is 1 where the file has none.
Image<vec4> decode_exr(std::string_view bytes, std::string_view name);

}  // namespace gnomon
