#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/files.h"
#include "core/image.h"

namespace gnomon {

/// PNG, JPEG, TGA or BMP, as stored: no colour conversion. `name` is for messages.
Image<Rgba8> decode_image(std::string_view bytes, std::string_view name);

/// EXR and Radiance HDR as stored; other formats scaled to 0..1 with no colour conversion.
Image<vec4> read_float_image(const Path& path);

enum class Channels { grey = 1, grey_alpha, rgb, rgba };  // Grey is taken from red.
enum class ExrPrecision { half, full };

std::string encode_png(const Image<Rgba8>& image, Channels channels);
std::string encode_exr(const Image<vec4>& image, Channels channels, ExrPrecision precision);

/// Clamps to 0..1 and rounds, with no colour conversion.
Image<Rgba8> to_bytes(const Image<vec4>& image);

}  // namespace gnomon
