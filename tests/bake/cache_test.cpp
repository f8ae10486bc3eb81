// Bakes on disk.
#include <gmock/gmock.h>

#include "bake/cache.h"
#include "support/folders.h"
#include "test_scenes.h"

namespace gnomon::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre, testing::HasSubstr;

std::vector<Path> files_in(const TempFolder& folder) {
    return {fs::directory_iterator(folder.path()), fs::directory_iterator()};
}

TEST(Cache, GivesBackTheSameBake) {
    const TempFolder folder;
    const Baked fresh(busy_input(), {.cache_folder = folder.path()});
    const Baked cached(busy_input(), {.cache_folder = folder.path()});
    EXPECT_FALSE(fresh.result.cached);
    EXPECT_TRUE(cached.result.cached);
    expect_same(fresh.lighting, cached.lighting);
    EXPECT_EQ(fresh.result.warnings, cached.result.warnings);
    EXPECT_TRUE(fresh.on_floor(1.5F, -0.5F) == cached.on_floor(1.5F, -0.5F));
}

TEST(Cache, BakesADamagedEntryAgain) {
    const TempFolder folder;
    const BakeInput input = make_input({ball({0, 0, 0}, 1)});
    const Baked fresh(input, {.cache_folder = folder.path()});
    const Path entry = files_in(folder).at(0);
    const std::string sound = read_file(entry);
    std::string garbled = sound;
    garbled[garbled.size() / 2] ^= 1;
    for (const std::string& damaged : {std::string(), sound.substr(0, sound.size() / 2), garbled}) {
        write_file(entry, damaged);
        const Baked again(input, {.cache_folder = folder.path()});
        EXPECT_THAT(again.result.warnings, ElementsAre(HasSubstr("damaged")));
        expect_same(fresh.lighting, again.lighting);
        EXPECT_TRUE(read_file(entry) == sound);
    }
}

TEST(Cache, ThatCannotBeWrittenIsOnlyAWarning) {
    const TempFolder folder;
    const Baked baked(make_input({floor_tile({0, 0, 0}, 1)}), {.cache_folder = folder.write("file", "") / "below"});
    EXPECT_THAT(baked.result.warnings, ElementsAre(HasSubstr("not cached")));
    EXPECT_NEAR(baked.on_floor(0, 0).r, 1, 0.01);
}

TEST(Cache, DropsWhatWasUsedLongestAgoAndWhatAKillLeft) {
    const TempFolder folder;
    const auto aged = [&](std::string_view name, int hours) {
        Path path = folder.write(name, std::string(100'000, 'x'));
        fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::hours(hours));
        return path;
    };
    const std::vector<Path> kept{aged("recent.bake", 2), aged("notes.txt", 9)};
    const std::vector<Path> dropped{aged("old.bake", 5), aged(".gnomon-0.partial/new.bake", 0)};
    const BakeInput input = make_input({floor_tile({0, 0, 0}, 1)});
    Warnings warnings;
    bake::store_cached(folder.path(), *bake_lighting(input, {}).bake, warnings, 180'000);
    for (const Path& path : kept) EXPECT_TRUE(fs::exists(path)) << path;
    EXPECT_NE(bake::load_cached(folder.path(), bake_key(input), warnings), nullptr);
    for (const Path& path : dropped) EXPECT_FALSE(fs::exists(path)) << path;
}

}  // namespace
}  // namespace gnomon::test
