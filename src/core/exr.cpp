#include "core/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>

#include <Iex.h>
#include <array>

#include "core/error.h"
#include "core/image_io.h"

namespace gnomon {
namespace {

constexpr std::array<const char*, 4> color_names{"R", "G", "B", "A"};
constexpr std::array<const char*, 2> grey_names{"Y", "A"};

/// OpenEXR allocates for the whole image as it opens a file, so the size in the header is checked first.
ivec2 checked_size(Imf::IStream& stream, std::string_view name) {
    std::array<char, 8> magic_and_version{};
    stream.read(magic_and_version.data(), magic_and_version.size());
    int version = static_cast<uint8_t>(magic_and_version[4]) | static_cast<uint8_t>(magic_and_version[5]) << 8;
    Imf::Header header;
    header.readFrom(stream, version);
    stream.seekg(0);
    const Imath::Box2i window = header.dataWindow();
    const int64_t width = int64_t{window.max.x} - window.min.x + 1;
    const int64_t height = int64_t{window.max.y} - window.min.y + 1;
    check_image_size(width, height, name);
    return {width, height};
}

/// The name of the channel that holds a grey image, or null if the image has colour.
const char* grey_channel(const Imf::ChannelList& channels, std::string_view name) {
    if (channels.findChannel("R") != nullptr) return nullptr;
    if (channels.findChannel("Y") != nullptr) return "Y";
    auto second = channels.begin();
    if (second == channels.end() || ++second != channels.end()) fail("{}: has no R, G, B or Y channel", name);
    return channels.begin().name();
}

Image<vec4> read_pixels(Imf::IStream& stream, std::string_view name) {
    const ivec2 size = checked_size(stream, name);
    Imf::InputFile file(stream);
    const Imath::Box2i window = file.header().dataWindow();
    const char* grey = grey_channel(file.header().channels(), name);
    Image<vec4> image(size);
    Imf::FrameBuffer buffer;
    for (int component = 0; component < 4; ++component) {
        buffer.insert(component == 0 && grey != nullptr ? grey : color_names[component],
                      Imf::Slice::Make(Imf::FLOAT, &image.pixels[0][component], window, sizeof(vec4),
                                       sizeof(vec4) * size.x, 1, 1, component == 3 ? 1 : 0));
    }
    file.setFrameBuffer(buffer);
    file.readPixels(window.min.y, window.max.y);
    if (grey != nullptr) {
        for (vec4& pixel : image.pixels) pixel.g = pixel.b = pixel.r;
    }
    return image;
}

template <typename Value>
std::string write_pixels(const Image<vec4>& image, Channels channels, Imf::PixelType type) {
    const int count = static_cast<int>(channels);
    const auto largest = static_cast<float>(std::numeric_limits<Value>::max());
    std::vector<Value> values;
    values.reserve(image.pixels.size() * count);
    for (const vec4& pixel : image.pixels) {
        for (int index = 0; index < count; ++index) {
            values.emplace_back(glm::clamp(pixel[component_of(channels, index)], -largest, largest));
        }
    }
    Imf::Header header(image.width, image.height);
    Imf::FrameBuffer buffer;
    for (int index = 0; index < count; ++index) {
        const char* name = count < 3 ? grey_names[index] : color_names[index];
        header.channels().insert(name, Imf::Channel(type));
        buffer.insert(name, Imf::Slice::Make(type, &values[index], header.dataWindow(), sizeof(Value) * count));
    }
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);  // Completes the stream as it closes.
        file.setFrameBuffer(buffer);
        file.writePixels(image.height);
    }
    return stream.str();
}

}  // namespace

bool is_exr(std::string_view bytes) {
    return bytes.size() >= 4 && Imf::isImfMagic(bytes.data());
}

Image<vec4> decode_exr(std::string_view bytes, std::string_view name) {
    Imf::StdISStream stream;
    stream.str(std::string(bytes));
    try {
        return read_pixels(stream, name);
    } catch (const Iex::BaseExc&) {
        fail("{}: the image is damaged or cut short", name);
    }
}

std::string encode_exr(const Image<vec4>& image, Channels channels, ExrPrecision precision) {
    return precision == ExrPrecision::half ? write_pixels<half>(image, channels, Imf::HALF)
                                           : write_pixels<float>(image, channels, Imf::FLOAT);
}

}  // namespace gnomon
