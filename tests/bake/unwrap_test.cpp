// Charts, back faces, pages and the texel budget.
#include <gmock/gmock.h>

#include "test_scenes.h"
#include "trace/sampling.h"

namespace gnomon::test {
namespace {

void expect_alike(const Baked& first, const Baked& second, float scale, double tolerance) {
    vec4 difference(0);
    for (uint32_t index = 0; index < 500; ++index) {
        const vec2 place = 5.9F * (r2_point(index, 0) - 0.5F);
        const vec3 from(place.x, 3, place.y);
        difference += glm::abs(first.seen(from, down) - second.seen(scale * from, down)) / 500.0F;
    }
    EXPECT_LT(difference.r, tolerance);
    EXPECT_LT(difference.a, tolerance);
}

TEST(Sheets, AreLitOnEachSideInItsOwnRight) {
    for (const float facing : {1.0F, -1.0F}) {
        BakeInput input = make_input({floor_tile({0, 0, 0}, 3), quad({0, 1, 0}, {facing, 0, 0}, {0, 1, 0})});
        input.sky.scale = vec3(0);
        input.lights = {sun_light({0, -0.5, -1})};
        const Baked baked(input);
        const vec4 sunny = baked.seen({0, 0.5F, 1}, {0, 0, -1});
        const vec4 shady = baked.seen({0, 0.5F, -1}, {0, 0, 1});
        EXPECT_NEAR(sunny.a, 1, 1e-4);
        EXPECT_EQ(shady.a, 0);
        EXPECT_GT(sunny.r, 3 * shady.r);
    }
}

TEST(Sheets, AreToldFromTheSkinsOfSolids) {
    const bake::Atlas atlas = unwrap(make_input({ball({0, 0, 0}, 1), quad({0, 0, 3}, {1, 0, 0}, {0, 1, 0})}));
    for (uint32_t triangle = 0; triangle < atlas.geometry->triangle_count(); ++triangle) {
        ASSERT_EQ(atlas.face(triangle, true).chart >= 0, atlas.geometry->mesh_index(triangle) == 1);
    }
}

TEST(Charts, OfASpiralRampDoNotOverlap) {
    Mesh ramp;
    for (uint32_t step = 0; step <= 64; ++step) {
        const vec3 out(std::sin(step * pi / 16), 0, std::cos(step * pi / 16));
        for (const float radius : {1.0F, 3.0F}) {
            ramp.positions.push_back(radius * out + vec3(0, step / 32.0F, 0));
            ramp.normals.emplace_back(0, 1, 0);
        }
        if (step == 64) break;
        ramp.triangles.push_back(uvec3(0, 1, 3) + 2 * step);
        ramp.triangles.push_back(uvec3(0, 3, 2) + 2 * step);
    }
    BakeInput input = make_input({ramp});
    input.lights = {sun_light({0, -1, 0})};
    const Baked baked(input);
    for (float angle = 0.3F; angle < 6; angle += 0.1F) {
        const vec3 place(2 * std::sin(angle), angle / (2 * pi) + 0.5F, 2 * std::cos(angle));
        EXPECT_LT(baked.seen(place, down).a, 0.01) << angle;
        EXPECT_GT(baked.seen(place - down, down).a, 0.99) << angle;
    }
}

TEST(Atlas, TakesAsManyPagesAsItNeeds) {
    BakeInput input = small_yard();
    input.settings.samples = 64;
    const Baked one_page(input);
    input.settings.max_atlas_size = 32;
    const Baked many_pages(input);
    EXPECT_EQ(one_page.lighting.pages.size(), 1U);
    EXPECT_GT(many_pages.lighting.pages.size(), 4U);
    EXPECT_LE(many_pages.lighting.pages[0].width, 32);
    EXPECT_LE(many_pages.lighting.pages[0].height, 32);
    EXPECT_NEAR(many_pages.density_on_floor(0, 2), 8, 0.5);
    expect_alike(one_page, many_pages, 1, 0.015);
}

TEST(Atlas, IsTheSameAtAnyScale) {
    const Baked usual(small_yard());
    for (const float scale : {0.01F, 1000.0F}) expect_alike(usual, Baked(small_yard(scale)), scale, 0.01);
}

TEST(Atlas, FollowsEachModelsTexelScale) {
    BakeInput input = make_input({floor_tile({-2, 0, 0}, 2), floor_tile({2, 0, 0}, 2)});
    const Hash key = bake_key(input);
    edit_scene(input, [](Scene& scene) { scene.models[1].texel_scale = 0.25; });
    EXPECT_NE(bake_key(input), key);
    const Baked baked(input);
    EXPECT_NEAR(baked.density_on_floor(-2, 0), 8, 0.01);
    EXPECT_NEAR(baked.density_on_floor(2, 0), 2, 0.01);
}

TEST(Budget, TakesTexelsFromABarePlainAndNotFromShadowEdges) {
    Mesh plain{.triangles = {{0, 1, 2}}, .positions = {{-2000, 0, -900}, {0, 0, 2000}, {2000, 0, -900}}};
    plain.normals.assign(3, -down);
    BakeInput input = make_input({plain, box({0, 0, 0}, {0.5F, 10, 0.5F})});
    input.lights = {sun_light({1, -0.25, 0}, 0.1)};
    input.settings = {.samples = 4, .max_texels = 100'000};
    const Baked baked(input);
    EXPECT_LE(baked.result.covered_texels, 100'000U);
    EXPECT_THAT(baked.result.warnings, testing::ElementsAre(testing::HasSubstr("\"mesh0\"")));
    for (const float x : {2.0F, 20.0F, 38.0F}) {
        EXPECT_NEAR(baked.density_on_floor(x, 0), 8, 0.5) << x;
        EXPECT_LT(baked.on_floor(x, 0.25F).a, 0.02) << x;
        EXPECT_GT(baked.on_floor(x, 0.75F).a, 0.98) << x;
    }
    EXPECT_LT(baked.density_on_floor(-300, 100), 0.5);
    EXPECT_NEAR(baked.on_floor(-300, 100).a, 1, 1e-4);
}

TEST(Budget, HoldsForAnyDensityAndRefusesWhatCannotFit) {
    BakeInput input = small_yard();
    input.settings = {.texels_per_metre = 1e5, .samples = 1, .max_texels = 20'000};
    EXPECT_THAT(Baked(input).result.covered_texels, testing::AllOf(testing::Le(20'000U), testing::Gt(10'000U)));
    input.settings.max_texels = 2'000'000'000;
    EXPECT_THAT([&] { bake_lighting(input, {}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("bake.max_texels")));
}

}  // namespace
}  // namespace gnomon::test
