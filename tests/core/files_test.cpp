#include "core/files.h"

#include <gmock/gmock.h>

#include "core/error.h"
#include "support/folders.h"

namespace gnomon {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, WritingReplacesTheWholeFileAndLeavesNothingElse) {
    const test::TempFolder folder;
    write_file(folder / "größe.txt", "a long first text");
    write_file(folder / "größe.txt", "short");
    EXPECT_EQ(read_file(folder / "größe.txt"), "short");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, FailuresNameTheFile) {
    const test::TempFolder folder;
    const Path plain = folder.write("plain", "x");
    EXPECT_THAT([&] { read_file(folder / "absent.obj"); }, ThrowsMessage<Error>(HasSubstr("absent.obj")));
    EXPECT_THAT([&] { write_file(plain / "out.png", "x"); }, ThrowsMessage<Error>(HasSubstr("out.png")));
}

}  // namespace
}  // namespace gnomon
