#include <gtest/gtest.h>

#include <cstdlib>

#include "core/error.h"
#include "support/folders.h"

namespace gnomon {
namespace {

TEST(ExampleEngine, DrawsAMomentShadowThatFadesIntoTheMask) {
    const test::TempFolder folder;
    const Path out = folder / "out.pgm";
    ASSERT_EQ(
        std::system(fmt::format("'{}' '{}'", to_utf8(test::build_folder() / "example_engine"), to_utf8(out)).c_str()),
        0);
    const std::string file = read_file(out);
    const auto at = [&file](int x, int y) {
        return static_cast<unsigned char>(file.at(file.find('\n') + 1 + y * 256 + x));
    };

    EXPECT_EQ(at(20, 100), 255);
    EXPECT_EQ(at(128, 100), 0);
    // The first texel under the roof keeps (1 + 4) / 16 of the light, less the bleed reduction.
    EXPECT_NEAR(at(64, 100), 255 * (1 - 11.0 / 16 / 0.98), 3);
    EXPECT_NEAR(at(100, 180), 64, 1);
    EXPECT_EQ(at(160, 180), 255);
}

}  // namespace
}  // namespace gnomon
