// What KHR_meshopt_compression adds to EXT_meshopt_compression. meshoptimizer has both only since release 1.0, which is
// newer than that of Debian 12 and 13.
#pragma once

#include <span>
#include <string_view>

namespace gnomon::gltf {

/// Version 1 of the attribute codec. `stride` is a multiple of 4, up to 256. Returns false if the stream is damaged.
bool decode_attributes_v1(std::string_view stream, size_t stride, std::span<char> elements);

/// The COLOR filter: turns YCoCg and alpha into RGBA in place. `stride` is 4 or 8.
void decode_color_filter(std::span<char> elements, size_t stride);

}  // namespace gnomon::gltf
