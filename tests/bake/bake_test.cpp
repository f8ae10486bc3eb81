// A bake as a job: threads, storage, previews, cancelling and the cache.
#include <gmock/gmock.h>

#include <set>

#include "bake/cache.h"
#include "core/parallel.h"
#include "support/folders.h"
#include "test_scenes.h"

namespace gnomon::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre, testing::HasSubstr;

/// Over its budget, so that every stage has work.
BakeInput busy_input() {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 50), ball({1, 1, 0}, 0.8F), box({-2, 0, -1}, {-1, 1.5F, 1})});
    input.lights = {sun_light({0.5, -0.75, -0.43}),
                    {.type = LightType::point, .position = {0, 2, 2}, .bake = LightBake::all}};
    input.sky.scale = {0.5F, 1, 3};
    input.settings.max_texels = 12'000;
    edit_scene(input, [](Scene& scene) { scene.motion_bounds = {vec3(0), vec3(1)}; });
    return input;
}

void expect_same(const BakedLighting& first, const BakedLighting& second) {
    EXPECT_TRUE(first.pages == second.pages);
    EXPECT_TRUE(first.probes.cubes == second.probes.cubes);
    EXPECT_TRUE(first.mask_direction == second.mask_direction);
}

std::vector<Path> files_in(const TempFolder& folder) {
    return {fs::directory_iterator(folder.path()), fs::directory_iterator()};
}

TEST(Job, GivesTheSameBytesWithAnyThreadCount) {
    const auto with_threads = [](int threads) {
        const auto limit = limit_threads(threads);
        return Baked(busy_input()).lighting;
    };
    expect_same(with_threads(1), with_threads(2));
}

TEST(Job, EveryFormOfStorageKeepsTheMask) {
    BakeInput input = busy_input();
    const Baked full(input);
    const vec4 expected = full.on_floor(-2.5F, 2);
    for (int form = 0; form < 8; ++form) {
        input.settings.hdr = (form & 1) != 0;
        input.settings.color = (form & 2) != 0;
        input.settings.shadowmask = (form & 4) != 0;
        const Baked stored(input, {.previous = full.result.bake});
        EXPECT_TRUE(stored.result.cached);
        EXPECT_EQ(stored.lighting.has_mask, input.settings.shadowmask);
        EXPECT_NEAR(stored.on_floor(-0.6F, -0.3F).a, input.settings.shadowmask ? 0 : 1, 1e-3);
        EXPECT_NEAR(stored.on_floor(-2.5F, 2).b, input.settings.color ? expected.b : luminance(expected), 0.02);
        std::set<float> levels;
        for (const vec4& texel : stored.lighting.pages[0].pixels) levels.insert(texel.b);
        EXPECT_EQ(levels.size() > 256, input.settings.hdr);
    }
}

TEST(Job, ShowsTheNewMaskFirstAndEndsAsAFreshBakeWould) {
    for (const int max_texels : {12'000, 1'000'000}) {
        BakeInput input = busy_input();
        input.settings.max_texels = max_texels;
        if (max_texels > 12'000) input.settings.texels_per_metre = 1;
        std::vector<std::shared_ptr<const Bake>> previews;
        BakeOptions options{
            .on_preview = [&](std::shared_ptr<const Bake> bake) { previews.push_back(std::move(bake)); }};
        const Baked before(input, options);
        EXPECT_GE(previews.size(), 2U);

        previews.clear();
        input.lights[0].direction = {-0.6, -0.8, 0};
        options.previous = before.result.bake;
        const Baked after(input, options);
        const std::shared_ptr<const BakedLighting> first = compose(*previews.at(0), input);
        EXPECT_EQ(first->layout, before.lighting.layout);
        EXPECT_TRUE(first->mask_direction == glm::normalize(input.lights[0].direction));
        EXPECT_FALSE(first->pages == before.lighting.pages);
        expect_same(after.lighting, Baked(input).lighting);
    }
}

TEST(Job, ProbesFollowDynamicObjectsOverReusedTexels) {
    for (const Bounds& earlier : {Bounds(), Bounds{vec3(-5), vec3(-4)}}) {
        BakeInput input = busy_input();
        edit_scene(input, [&](Scene& scene) { scene.motion_bounds = earlier; });
        BakeOptions options{.on_preview = [](const std::shared_ptr<const Bake>& /*preview*/) {}};
        options.previous = bake_lighting(input, options).bake;
        expect_same(Baked(busy_input(), options).lighting, Baked(busy_input()).lighting);
    }
}

TEST(Job, CanBeCancelledAnywhereAndThenCachesNothing) {
    const TempFolder folder;
    for (const double when : {0.0, 0.12, 0.3, 0.6, 0.9}) {
        std::stop_source stop;
        const auto listener = [&](std::string_view /*stage*/, double fraction) {
            if (fraction >= when) stop.request_stop();
        };
        EXPECT_THROW(bake_lighting(busy_input(), {{listener, stop.get_token()}, folder.path()}), Cancelled) << when;
    }
    EXPECT_TRUE(files_in(folder).empty());
}

TEST(Job, KeyChangesWithAllThatMattersAndNothingElse) {
    using Edit = void (*)(BakeInput&);
    const auto changes_key = [](Edit edit) {
        BakeInput input = busy_input();
        edit(input);
        return bake_key(input) != bake_key(busy_input());
    };
    EXPECT_TRUE(changes_key([](BakeInput& input) { input.lights[0].direction.x = 0; }));
    EXPECT_TRUE(changes_key([](BakeInput& input) { input.lights[0].size = 2; }));
    EXPECT_TRUE(changes_key([](BakeInput& input) { input.lights[1].intensity = 2; }));
    EXPECT_TRUE(changes_key([](BakeInput& input) { input.sky.scale.r = 2; }));
    EXPECT_TRUE(changes_key([](BakeInput& input) { input.settings.bounces = 1; }));
    EXPECT_TRUE(
        changes_key([](BakeInput& input) { edit_scene(input, [](Scene& scene) { scene.motion_bounds.max.x = 3; }); }));
    EXPECT_FALSE(changes_key([](BakeInput& input) { input.lights[0].shadow_color.r = 1; }));
    EXPECT_FALSE(changes_key([](BakeInput& input) { input.lights.push_back({.bake = LightBake::off}); }));
}

TEST(Job, WithNothingStaticStillHasProbes) {
    BakeInput input = make_input({});
    edit_scene(input, [](Scene& scene) { scene.motion_bounds = {vec3(0), vec3(1, 0, 1)}; });
    const Baked baked(input);
    EXPECT_TRUE(baked.lighting.pages.empty());
    EXPECT_NEAR(baked.lighting.probes.cubes.at(0)[4].g, 1, 0.03);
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
    const std::vector<Path> kept{aged("recent.bake", 2), aged("notes.txt", 9), aged(".now.partial", 0)};
    const std::vector<Path> dropped{aged("old.bake", 5), aged(".killed.partial", 2)};
    const BakeInput input = make_input({floor_tile({0, 0, 0}, 1)});
    Warnings warnings;
    bake::store_cached(folder.path(), *bake_lighting(input, {}).bake, warnings, 180'000);
    for (const Path& path : kept) EXPECT_TRUE(fs::exists(path)) << path;
    for (const Path& path : dropped) EXPECT_FALSE(fs::exists(path)) << path;
    EXPECT_NE(bake::load_cached(folder.path(), bake_key(input), warnings), nullptr);
}

}  // namespace
}  // namespace gnomon::test
