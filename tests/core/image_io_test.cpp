#include "core/image_io.h"

#include <gmock/gmock.h>

#include "core/error.h"
#include "support/folders.h"

namespace gnomon {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string tga_header(int width, int height) {
    const auto word = [](int value) { return std::string{static_cast<char>(value), static_cast<char>(value >> 8)}; };
    return "\0\0\2\0\0\0\0\0\0\0\0\0"s + word(width) + word(height) + "\x18\0"s;
}

TEST(ImageIo, ExrKeepsAlphaApartInEveryForm) {
    const test::TempFolder folder;
    Image<vec4> image({3, 2}, vec4(1));
    image.at(2, 1) = {40, 2, 0.5, 0.25};
    const auto stored = [&](Channels channels) {
        return read_float_image(folder.write("a.exr", encode_exr(image, channels, ExrPrecision::half))).at(2, 1);
    };
    EXPECT_EQ(stored(Channels::rgba), vec4(40, 2, 0.5, 0.25));
    EXPECT_EQ(stored(Channels::rgb), vec4(40, 2, 0.5, 1));
    EXPECT_EQ(stored(Channels::grey_alpha), vec4(40, 40, 40, 0.25));
    EXPECT_EQ(stored(Channels::grey), vec4(40, 40, 40, 1));
}

TEST(ImageIo, PngKeepsItsBytes) {
    Image<Rgba8> image({2, 2});
    image.at(0, 1) = {1, 2, 3, 4};
    EXPECT_EQ(decode_image(encode_png(image, Channels::rgba), "a"), image);
    EXPECT_EQ(decode_image(encode_png(image, Channels::grey_alpha), "a").at(0, 1), Rgba8(1, 1, 1, 4));
    EXPECT_EQ(to_bytes(Image<vec4>({1, 1}, vec4(NAN, -1, 0.5, 7))).at(0, 0), Rgba8(0, 0, 128, 255));
}

TEST(ImageIo, ReadsTgaAndRadianceFromTheTopDown) {
    const test::TempFolder folder;
    EXPECT_EQ(decode_image(tga_header(1, 2) + "\1\2\3\4\5\6", "a").at(0, 0), Rgba8(6, 5, 4, 255));
    const Path file =
        folder.write("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n\x80\x40\x20\x82\1\1\1\1");
    EXPECT_EQ(read_float_image(file).at(0, 0), vec4(2, 1, 0.5, 1));
}

TEST(ImageIo, DamagedAndOversizedImagesAreRefusedByName) {
    const test::TempFolder folder;
    const auto refuses = [&](const std::string& bytes, const char* cause) {
        EXPECT_THAT([&] { read_float_image(folder.write("bad", bytes)); },
                    ThrowsMessage<Error>(testing::AllOf(HasSubstr("bad: "), HasSubstr(cause))));
    };
    const Image<vec4> image({16, 16}, vec4(0.5));
    const std::string exr = encode_exr(image, Channels::rgb, ExrPrecision::full);
    refuses(exr.substr(0, exr.size() - 10), "cut short");
    refuses(encode_png(to_bytes(image), Channels::rgb).substr(0, 50), "cut short");
    refuses(tga_header(16, 16) + "\1\2\3", "cut short");
    refuses("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 16\n\2\2\0\x10"s, "cut short");
    refuses("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\n\1\1\1\1"s, "cut short");
    refuses(tga_header(30000, 30000), "over the limit of 16384");
    refuses("words", "not a readable");
}

}  // namespace
}  // namespace gnomon
