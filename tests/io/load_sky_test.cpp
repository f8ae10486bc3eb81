#include "io/load_sky.h"

#include <gtest/gtest.h>

#include "core/image_io.h"
#include "support/folders.h"

namespace gnomon::test {
namespace {

TEST(Skies, AnImageIsMadeFiniteAndLinear) {
    const TempFolder folder;
    const Image<vec4> image({2, 1}, vec4(NAN, -1, 2.5, 1));
    const Sky sky = load_sky(
        {.image = folder.write("s.exr", encode_exr(image, Channels::rgb, ExrPrecision::full)), .intensity = 2});
    EXPECT_EQ(sky.image->at(1, 0), vec4(0, 0, 2.5, 1));
    EXPECT_EQ(sky.scale, vec3(2));
    const Path png = folder.write("s.png", encode_png(Image<Rgba8>({2, 1}, Rgba8(188)), Channels::rgb));
    EXPECT_NEAR(load_sky({.image = png}).image->at(0, 0).r, 0.503, 1e-3);
}

}  // namespace
}  // namespace gnomon::test
