#include "core/image_io.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <webp/decode.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "core/error.h"
#include "core/exr.h"
#include "core/ktx2.h"

namespace gnomon {
namespace {

/// Feeds stb_image through callbacks, to notice a read past the end. Reading from memory, stb_image decodes a truncated
/// TGA or BMP as black, and loops forever on a truncated Radiance file.
struct ByteStream {
    std::string_view rest;
    bool overrun = false;

    static int read(void* user, char* target, int wanted) {
        ByteStream& source = *static_cast<ByteStream*>(user);
        if (source.rest.empty() && wanted > 0) {
            source.overrun = true;
            *target = 1;  // A run length of zero would make no progress.
            return 1;
        }
        const size_t count = source.rest.copy(target, wanted);
        source.rest.remove_prefix(count);
        return static_cast<int>(count);
    }
    static void skip(void* user, int count) {
        std::string_view& rest = static_cast<ByteStream*>(user)->rest;
        rest.remove_prefix(std::min<size_t>(count, rest.size()));
    }
    static int at_end(void* user) { return static_cast<ByteStream*>(user)->rest.empty() ? 1 : 0; }
};

template <typename Value>
using Decoder = Value* (*)(const stbi_io_callbacks*, void*, int*, int*, int*, int);

template <typename Value>
Image<glm::vec<4, Value>> decode(std::string_view bytes, std::string_view name, Decoder<Value> decoder) {
    constexpr stbi_io_callbacks callbacks{ByteStream::read, ByteStream::skip, ByteStream::at_end};
    ivec2 size = image_size(bytes, name);
    ByteStream source{bytes};
    const std::unique_ptr<Value, void (*)(void*)> values(decoder(&callbacks, &source, &size.x, &size.y, nullptr, 4),
                                                         stbi_image_free);
    if (!values || source.overrun) fail("{}: the image is damaged or cut short", name);
    Image<glm::vec<4, Value>> image(size);
    std::copy_n(values.get(), 4 * image.pixels.size(), reinterpret_cast<Value*>(image.pixels.data()));
    return image;
}

bool is_webp(std::string_view bytes) {
    constexpr size_t form_offset = 8;  // A RIFF file's form follows its tag and its length.
    return bytes.starts_with("RIFF") && bytes.substr(std::min(form_offset, bytes.size())).starts_with("WEBP");
}

Image<Rgba8> decode_webp(std::string_view bytes, std::string_view name) {
    const ivec2 size = image_size(bytes, name);
    const std::unique_ptr<uint8_t, void (*)(void*)> values(
        WebPDecodeRGBA(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), nullptr, nullptr), WebPFree);
    if (!values) fail("{}: the image is damaged, cut short or animated", name);
    Image<Rgba8> image(size);
    std::copy_n(values.get(), 4 * image.pixels.size(), reinterpret_cast<uint8_t*>(image.pixels.data()));
    return image;
}

template <typename Pixel>
Image<vec4> to_unit_range(const Image<Pixel>& stored) {
    constexpr float white = std::numeric_limits<typename Pixel::value_type>::max();
    Image<vec4> image(stored.size());
    std::ranges::transform(stored.pixels, image.pixels.begin(),
                           [&](const Pixel& pixel) { return vec4(pixel) / white; });
    return image;
}

}  // namespace

void check_image_size(int64_t width, int64_t height, std::string_view name) {
    if (width < 1 || height < 1) fail("{}: the image has no pixels", name);
    if (width > max_image_side || height > max_image_side) {
        fail("{}: {}x{} pixels is over the limit of {} a side", name, width, height, max_image_side);
    }
}

ivec2 image_size(std::string_view bytes, std::string_view name) {
    if (bytes.size() > INT_MAX) fail("{}: over the limit of 2 GB for an image file", name);
    if (is_ktx2(bytes)) return ktx2_size(bytes, name);
    ivec2 size{0};
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int is_readable =
        is_webp(bytes) ? WebPGetInfo(data, bytes.size(), &size.x, &size.y)
                       : stbi_info_from_memory(data, static_cast<int>(bytes.size()), &size.x, &size.y, nullptr);
    if (is_readable == 0) {
        fail("{}: not a readable PNG, JPEG, WebP, TGA or BMP image of up to {} pixels a side", name, max_image_side);
    }
    const int64_t height = std::abs(int64_t{size.y});  // A top-down BMP has a negative height.
    check_image_size(size.x, height, name);
    return {size.x, height};
}

Image<Rgba8> decode_image(std::string_view bytes, std::string_view name) {
    if (is_ktx2(bytes)) return decode_ktx2(bytes, name);
    return is_webp(bytes) ? decode_webp(bytes, name) : decode<stbi_uc>(bytes, name, stbi_load_from_callbacks);
}

Image<vec4> read_float_image(const Path& path) {
    const std::string bytes = read_file(path);
    const std::string name = to_utf8(path);
    constexpr std::string_view radiance_magic = "#?";
    if (is_exr(bytes)) return decode_exr(bytes, name);
    if (bytes.starts_with(radiance_magic)) return decode<float>(bytes, name, stbi_loadf_from_callbacks);
    if (is_webp(bytes)) return to_unit_range(decode_webp(bytes, name));
    return to_unit_range(decode<stbi_us>(bytes, name, stbi_load_16_from_callbacks));
}

bool holds_linear_light(const Path& image_file) {
    const std::string extension = lower_case_extension(image_file);
    return extension == ".exr" || extension == ".hdr";
}

std::string encode_png(const Image<Rgba8>& image, Channels channels) {
    const int count = static_cast<int>(channels);
    std::vector<uint8_t> values;
    values.reserve(image.pixels.size() * count);
    for (const Rgba8& pixel : image.pixels) {
        for (int index = 0; index < count; ++index) values.push_back(pixel[component_of(channels, index)]);
    }
    std::string bytes;
    const auto append = [](void* target, void* data, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    };
    if (stbi_write_png_to_func(append, &bytes, image.width, image.height, count, values.data(), 0) == 0) {
        fail("cannot encode a PNG of {}x{} pixels", image.width, image.height);
    }
    return bytes;
}

Image<Rgba8> to_bytes(const Image<vec4>& image) {
    Image<Rgba8> bytes(image.size());
    std::ranges::transform(image.pixels, bytes.pixels.begin(), [](const vec4& pixel) {
        const vec4 number = glm::mix(pixel, vec4(0), glm::isnan(pixel));
        return Rgba8(glm::clamp(number, 0.0F, 1.0F) * 255.0F + 0.5F);
    });
    return bytes;
}

}  // namespace gnomon
