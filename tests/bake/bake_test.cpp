// A whole bake: threads, storage, previews, cancelling and keys.
#include <gmock/gmock.h>

#include <set>

#include "bake/reflections/lit_scene.h"
#include "core/parallel.h"
#include "scene/model/model_instance.h"
#include "support/folders.h"
#include "test_scenes.h"

namespace gnomon::test {
namespace {

TEST(Bake, GivesTheSameBytesWithAnyThreadCount) {
    const auto with_threads = [](int threads) {
        const auto limit = limit_threads(threads);
        return Baked(busy_input()).lighting;
    };
    expect_same(with_threads(1), with_threads(2));
}

TEST(Bake, EveryFormOfStorageKeepsTheMask) {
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

TEST(Bake, ShowsTheNewMaskFirstAndEndsAsAFreshBakeWould) {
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

TEST(Bake, ProbesFollowDynamicObjectsOverReusedTexels) {
    for (const Bounds& earlier : {Bounds(), Bounds{vec3(-5), vec3(-4)}}) {
        BakeInput input = busy_input();
        edit_scene(input, [&](Scene& scene) { scene.motion_bounds = earlier; });
        BakeOptions options{.on_preview = [](const std::shared_ptr<const Bake>& /*preview*/) {}};
        options.previous = bake_lighting(input, options).bake;
        expect_same(Baked(busy_input(), options).lighting, Baked(busy_input()).lighting);
    }
}

TEST(Bake, CanBeCancelledAnywhereAndThenCachesNothing) {
    const TempFolder folder;
    for (const double when : {0.0, 0.12, 0.3, 0.6, 0.9}) {
        std::stop_source stop;
        const auto listener = [&](std::string_view /*stage*/, double fraction) {
            if (fraction >= when) stop.request_stop();
        };
        EXPECT_THROW(bake_lighting(busy_input(), {{listener, stop.get_token()}, folder.path()}), Cancelled) << when;
    }
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Bake, KeyChangesWithAllThatMattersAndNothingElse) {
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

TEST(Bake, WithNothingStaticStillHasProbes) {
    BakeInput input = make_input({});
    edit_scene(input, [](Scene& scene) { scene.motion_bounds = {vec3(0), vec3(1, 0, 1)}; });
    const Baked baked(input);
    EXPECT_TRUE(baked.lighting.pages.empty());
    EXPECT_NEAR(baked.lighting.probes.cubes.at(0)[4].g, 1, 0.03);
}

TEST(Bake, KeyCoversEveryPropertyOfASpotLightAndOfTheSampling) {
    BakeInput input = busy_input();
    input.lights[1].type = LightType::spot;
    std::set<std::string> keys{bake_key(input).hex()};
    const auto is_new_after = [&](auto& field, auto value) {
        field = value;
        return keys.insert(bake_key(input).hex()).second;
    };
    Light& spot = input.lights[1];
    EXPECT_TRUE(is_new_after(spot.angle, 20));
    EXPECT_TRUE(is_new_after(spot.inner_angle, 10));
    EXPECT_TRUE(is_new_after(spot.range, 7));
    EXPECT_TRUE(is_new_after(spot.size, 0.123));
    EXPECT_TRUE(is_new_after(spot.indirect, 2));
    EXPECT_TRUE(is_new_after(spot.direction.x, 0.9));
    EXPECT_TRUE(is_new_after(spot.position.x, 0.9));
    EXPECT_TRUE(is_new_after(input.settings.samples, 17));
    EXPECT_TRUE(is_new_after(input.settings.denoiser, Denoiser::none));
    EXPECT_TRUE(is_new_after(input.settings.max_atlas_size, 128));
}

TEST(Bake, KeyCoversWhatOnlyReflectionsShow) {
    BakeInput input = small_yard();
    edit_scene(input, [](Scene& scene) {
        scene.materials[0] = {.metallic = 1, .roughness = 0.2F};
        scene.dynamic_models = scene.model_instances = {std::make_shared<ModelInstance>()};
        scene.dynamic_instances.emplace_back();
        scene.motion_boxes = {{vec3(0), vec3(1)}};
    });
    const auto changes_key = [&](const std::function<void(Scene&)>& edit) {
        const Hash before = bake_key(input);
        edit_scene(input, edit);
        return bake_key(input) != before;
    };
    const auto dome_of = [](const vec4& color) {
        const auto picture = std::make_shared<const Image<vec4>>(ivec2(4, 2), color);
        return [picture](Scene& scene) { scene.sky_dome = std::make_shared<SkyDome>(SkyDome{.picture = picture}); };
    };
    EXPECT_TRUE(changes_key(dome_of({1, 0, 0, 1})));
    EXPECT_TRUE(changes_key(dome_of({0, 0, 1, 1})));
    EXPECT_FALSE(changes_key(dome_of({0, 0, 1, 1})));
    EXPECT_TRUE(changes_key([](Scene& scene) { scene.motion_boxes[0].max.x = 2; }));
    EXPECT_TRUE(changes_key([&](Scene& /*scene*/) { input.lights[0].indirect = 2; }));
    input.settings.reflections = false;
    EXPECT_FALSE(changes_key(dome_of({0, 1, 0, 1})));
    EXPECT_FALSE(changes_key([&](Scene& /*scene*/) { input.lights[0].indirect = 3; }));
}

TEST(Bake, ReflectionsShowTheSunsBouncesAsStrongAsTheyAreDrawn) {
    BakeInput input = small_yard();
    const Baked baked(input);
    const auto bounce_on_box = [&](double indirect) {
        input.lights[0].indirect = indirect;
        const bake::LitScene lit(*baked.result.bake, input);
        return lit.baked_light(lit.geometry().rays().closest_hit({{-1.5F, 0.5F, 2}, {0, 0, -1}}, RayKind::camera))
            .sun.g;
    };
    EXPECT_GT(bounce_on_box(1), 0.01);
    EXPECT_NEAR(bounce_on_box(2), 2 * bounce_on_box(1), 1e-3);
}

}  // namespace
}  // namespace gnomon::test
