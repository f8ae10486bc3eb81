#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/files.h"
#include "core/image.h"

namespace gnomon {

/// In pixels. Every OpenGL 4.5 driver accepts textures of this size.
inline constexpr int max_image_side = 16384;

/// Throws an Error that starts with `name` if the image is empty or too large.
void check_image_size(int64_t width, int64_t height, std::string_view name);

/// Reads only the header, of the formats that `decode_image` accepts.
ivec2 image_size(std::string_view bytes, std::string_view name);

/// PNG, JPEG, WebP, TGA or BMP, as stored: no colour conversion. `name` is for messages.
Image<Rgba8> decode_image(std::string_view bytes, std::string_view name);

/// EXR and Radiance HDR as stored; other formats scaled to 0..1 with no colour conversion.
Image<vec4> read_float_image(const Path& path);

/// True for .exr and .hdr files. The other formats store colours sRGB-encoded.
bool holds_linear_light(const Path& image_file);

enum class Channels { grey = 1, grey_alpha, rgb, rgba };  // Grey is taken from red.
enum class ExrPrecision { half, full };

/// Which of a pixel's four components a file's channel holds.
inline int component_of(Channels channels, int channel) {
    return channels == Channels::grey_alpha && channel == 1 ? 3 : channel;
}

std::string encode_png(const Image<Rgba8>& image, Channels channels);
std::string encode_exr(const Image<vec4>& image, Channels channels, ExrPrecision precision);

/// Clamps to 0..1 and rounds, with no colour conversion.
Image<Rgba8> to_bytes(const Image<vec4>& image);

}  // namespace gnomon
