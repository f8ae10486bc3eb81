// Light against known answers.
#include <gmock/gmock.h>

#include "bake/light/group_sampler.h"
#include "test_scenes.h"

namespace gnomon::test {
namespace {

/// The irradiance / pi that a square of unit radiance gives a parallel surface under its centre.
double square_form_factor(double half_side, double height) {
    const double sine = half_side / std::hypot(half_side, height);
    return 4 / pi * sine * std::atan(sine);
}

TEST(Light, AtHalfDensityEachRayServesASquareOfFourTexels) {
    const bake::TexelGrid grid = texel_geometry_of(make_input({floor_tile({0, 0, 0}, 2)})).grid;
    size_t lanes = 0, served = 0;
    for (size_t group = 0; group < grid.texels.group_count(); ++group) {
        const bake::GroupSampler sampler(grid, group, nullptr, 64, bake::Validity::valid, true);
        lanes += sampler.count();
        for (size_t lane = 0; lane < sampler.count(); ++lane) {
            const std::span<const size_t> texels = sampler.texels(lane);
            served += texels.size();
            EXPECT_LT(glm::distance(vec2(grid.texels[texels.front()].coord), vec2(grid.texels[texels.back()].coord)),
                      1.5);
        }
    }
    EXPECT_EQ(served, grid.texels.size());
    EXPECT_LT(lanes, 0.35 * served);
}

TEST(Light, AGentleMoundLeavesNoDarkSpotsRoundItsFoot) {
    Mesh mound = ball({0, 0, 0}, 1);
    for (vec3& position : mound.positions) position = position * vec3(6, 0.8F, 6) - vec3(0, 0.7F, 0);
    for (vec3& normal : mound.normals) normal = glm::normalize(normal / vec3(6, 0.8F, 6));
    const Baked baked(make_input({box({-7, -2, -7}, {7, 0, 7}), mound}));
    for (float x = -3.5F; x < 3.5F; x += 0.05F) {
        for (float z = -3.5F; z < 3.5F; z += 0.05F) ASSERT_GT(baked.seen({x, 1, z}, down).r, 0.9) << x << " " << z;
    }
}

TEST(Light, UnderAnOpenSkyIsTheSkysColour) {
    for (const Mesh& mesh : {floor_tile({0, 0, 0}, 2), ball({0, 0, 0}, 1)}) {
        BakeInput input = make_input({mesh});
        input.sky.scale = {2, 0.5F, 0.25F};
        const Baked baked(input);
        for (float x = -0.95F; x < 1; x += 0.1F) {
            const vec3 ratio = vec3(baked.seen({x, 2, 0.1F}, down)) / input.sky.scale;
            for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(ratio[channel], 1, 0.01) << x;
        }
    }
}

TEST(Light, InAFurnaceIsAGeometricSeries) {
    BakeInput input =
        make_input({box(vec3(-1), vec3(1))}, {{.base_color = {0.5F, 0.7F, 0.1F, 1}, .emission = vec3(2)}});
    for (const int bounces : {0, 1, 3, 40}) {
        input.settings.bounces = bounces;
        const Baked baked(input);
        for (const vec3& direction : {down, vec3(1, 0.99F, 0.98F), vec3(0.3F, 0.2F, -1)}) {
            for (int channel = 0; channel < 3; ++channel) {
                const double albedo = input.scene->materials[0].base_color[channel];
                const double expected = 2 * (1 - std::pow(albedo, bounces + 1)) / (1 - albedo);
                EXPECT_NEAR(baked.seen(vec3(0), direction)[channel], expected, 0.02 * expected) << bounces;
            }
        }
    }
}

TEST(Light, OfAGlowingPanelFollowsItsFormFactor) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 2), with_material(floor_tile({0, 1, 0}, 1), 1)},
                                 {{}, {.base_color = {0, 0, 0, 1}, .emission = vec3(1)}});
    input.sky.scale = vec3(0);
    input.settings.samples = 256;
    EXPECT_NEAR(Baked(input).on_floor(0, 0).r, square_form_factor(1, 1), 0.02);
}

TEST(Light, BouncesOffTexturesAndFollowsTheSunWithNoNewBake) {
    const auto red = std::make_shared<const Image<Rgba8>>(ivec2(1), Rgba8(255, 128, 0, 255));
    Mesh ceiling = floor_tile({0, 1, 0}, 0.5F);
    ceiling.casts_shadows = false;
    BakeInput input =
        make_input({floor_tile({0, 0, 0}, 2), ceiling}, {{.base_color = vec4(1), .base_color_texture = {red}}});
    input.sky.scale = vec3(0);
    input.lights = {sun_light({0, -1, 0})};
    input.settings.samples = 128;
    const Baked white(input);
    const vec4 bounced = white.seen({0, 0.5F, 0}, -down);
    EXPECT_NEAR(bounced.r, 3 / pi * square_form_factor(2, 1), 0.02);
    EXPECT_NEAR(bounced.g / bounced.r, 0.2159, 0.001);
    EXPECT_EQ(bounced.b, 0);

    input.lights[0] = {.direction = {0, -5, 0}, .color = {0.5, 1, 1}, .intensity = 6, .indirect = 2};
    const Baked tinted(input, {.previous = white.result.bake});
    EXPECT_TRUE(tinted.result.cached);
    EXPECT_NEAR(tinted.seen({0, 0.5F, 0}, -down).r, 2 * bounced.r, 1e-4);
    EXPECT_NEAR(tinted.seen({0, 0.5F, 0}, -down).g, 4 * bounced.g, 1e-4);
}

TEST(Light, OfLampsFallsOffIsShadowedAndIsBakedOnlyWhenAskedFor) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 4), floor_tile({-1, 1, 0}, 0.4F)});
    input.sky.scale = vec3(0);
    input.settings.bounces = 0;
    input.lights = {
        {.type = LightType::point, .position = {0, 2, 0}, .intensity = 8, .size = 0.05, .bake = LightBake::all}};
    const Baked point(input);
    EXPECT_NEAR(point.on_floor(0, 0).r, 8 / 4.0 / pi, 0.01);
    EXPECT_NEAR(point.on_floor(2, 0).r, 8 / 8.0 * std::sqrt(0.5) / pi, 0.003);
    EXPECT_EQ(point.on_floor(-2, 0).r, 0);
    EXPECT_FALSE(point.lighting.has_mask);

    input.lights[0].type = LightType::spot;
    input.lights[0].direction = down;
    input.lights[0].angle = 30;
    const Baked spot(input);
    EXPECT_NEAR(spot.on_floor(0, 0).r, 8 / 4.0 / pi, 0.02);
    EXPECT_EQ(spot.on_floor(2, 0).r, 0);

    input.settings.bounces = 1;
    for (const LightBake bake : {LightBake::indirect, LightBake::off}) {
        input.lights[0].bake = bake;
        const Baked live(input);
        EXPECT_LT(live.on_floor(0, 0).r, 0.01);
        EXPECT_EQ(live.seen({-1, 0.5F, 0}, -down).r > 0.01, bake == LightBake::indirect);
    }
}

TEST(Light, FromASkyImageFindsASmallBrightSun) {
    Image<vec4> image({128, 64}, vec4(0.1F));
    image.at(96, 16) = vec4(2000);
    const vec3 to_sun = sky_direction({96.5F / 128, 16.5F / 64});
    const double solid_angle = 2 * pi / 128 * (std::cos(pi * 16 / 64) - std::cos(pi * 17 / 64));
    BakeInput input = make_input({floor_tile({0, 0, 0}, 3), floor_tile(3.0F * to_sun, 0.7F)});
    input.sky.image = std::make_shared<const Image<vec4>>(image);
    input.settings.bounces = 0;
    const Baked baked(input);
    EXPECT_NEAR(baked.on_floor(-2, 0).r, 0.1 + 2000 * solid_angle * to_sun.y / pi, 0.02);
    EXPECT_NEAR(baked.on_floor(0, 0).r, 0.1, 0.02);
}

TEST(Light, OfALampEndsAtItsRangeAndBouncesByItsIndirectFactor) {
    Mesh ceiling = floor_tile({0, 3, 0}, 0.5F);
    ceiling.casts_shadows = false;
    BakeInput input = make_input({floor_tile({0, 0, 0}, 4), ceiling});
    input.sky.scale = vec3(0);
    input.lights = {{.type = LightType::point,
                     .position = {0, 2, 0},
                     .intensity = 8,
                     .size = 0,
                     .range = 3,
                     .bake = LightBake::all}};
    const Baked once(input);
    const double window = 1 - std::pow(2.0 / 3, 4);
    EXPECT_NEAR(once.on_floor(0, 0).r, window * 8 / 4 / pi, 0.01);
    EXPECT_EQ(once.on_floor(3, 0).r, 0);

    input.lights[0].bake = LightBake::indirect;
    const float bounced = Baked(input).seen({0, 2.5F, 0}, -down).r;
    ASSERT_GT(bounced, 0.01);
    input.lights[0].indirect = 4;
    EXPECT_NEAR(Baked(input).seen({0, 2.5F, 0}, -down).r, 4 * bounced, 0.01 * bounced);
}

TEST(Light, LeavesASingleSidedPanelFromItsFrontOnly) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 2), with_material(floor_tile({0, 1, 0}, 1), 1)},
                                 {{}, {.base_color = {0, 0, 0, 1}, .emission = vec3(1), .double_sided = false}});
    input.sky.scale = vec3(0);
    EXPECT_EQ(Baked(input).on_floor(0, 0).r, 0);
}

TEST(Mask, OfAHalfPlaneIsASegmentOfTheSunsDisc) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 2), floor_tile({-3, 10, 0}, 3)});
    input.lights = {sun_light({0, -1, 0}, 10)};
    const Baked baked(input);
    const float radius = 10 * std::tan(glm::radians(5.0F));
    for (float x = -1.2F; x < 1.2F; x += 0.05F) {
        const float t = glm::clamp(x / radius, -1.0F, 1.0F);
        float mean = 0;
        for (int row = 0; row < 8; ++row) mean += baked.on_floor(x, 0.13F * row).a / 8;
        EXPECT_NEAR(mean, 0.5 + (std::asin(t) + t * std::sqrt(1 - t * t)) / pi, 0.02) << x;
    }
}

TEST(Mask, KeepsTheFaintEndsOfAWidePenumbra) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 2), floor_tile({-10, 20, 0}, 10)});
    input.lights = {sun_light({0, -1, 0}, 10)};
    input.settings = {.texels_per_metre = 32, .bounces = 1, .samples = 1};
    const Baked baked(input);
    const float radius = 20 * std::tan(glm::radians(5.0F));
    for (const float t : {-0.93F, -0.88F, 0.88F, 0.93F}) {
        float mean = 0;
        for (int row = -100; row < 100; ++row) mean += baked.on_floor(t * radius, 0.018F * row).a / 200;
        const double faint_part = 0.5 - std::abs(std::asin(t) + t * std::sqrt(1 - t * t)) / pi;
        EXPECT_NEAR((t < 0 ? mean : 1 - mean) / faint_part, 1, 0.25) << t;
    }
}

TEST(Mask, HoldsPanesAndCutOutsButNotNonCasters) {
    Image<Rgba8> image({2, 1}, Rgba8(255));
    image.at(0, 0).a = 0;
    Mesh ghost = floor_tile({0, 1, 3}, 1);
    ghost.casts_shadows = false;
    BakeInput input =
        make_input({floor_tile({0, 0, 0}, 4), with_material(floor_tile({0, 1, 0}, 1), 1),
                    with_material(floor_tile({1, 2, 0}, 1), 1), with_material(floor_tile({0, 1, -3}, 1), 2), ghost},
                   {{},
                    {.base_color = {1, 1, 1, 0.5F}, .alpha_mode = AlphaMode::blend},
                    {.alpha_mode = AlphaMode::mask,
                     .alpha_is_textured = true,
                     .base_color_texture = {std::make_shared<const Image<Rgba8>>(image)}}});
    input.lights = {sun_light({0, -1, 0})};
    const Baked baked(input);
    EXPECT_NEAR(baked.on_floor(-0.5F, 0).a, 0.5, 2e-3);
    EXPECT_NEAR(baked.on_floor(0.5F, 0).a, 0.25, 1e-3);
    EXPECT_NEAR(baked.on_floor(0, -3.5F).a, 1, 1e-3);
    EXPECT_NEAR(baked.on_floor(0, -2.5F).a, 0, 1e-3);
    EXPECT_NEAR(baked.on_floor(0, 3).a, 1, 1e-3);
}

TEST(Mask, ShowsNoFacetsAtTheTerminator) {
    BakeInput input = make_input({ball({0, 0, 0}, 2)});
    input.lights = {sun_light({0.3, -1, 0.2})};
    const Baked baked(input);
    const vec3 to_sun(-glm::normalize(input.lights[0].direction));
    const vec3 across = glm::normalize(glm::cross(to_sun, vec3(1, 0, 0)));
    for (float angle = 0; angle < 2 * pi; angle += 0.02F) {
        const vec3 out = std::cos(angle) * across + std::sin(angle) * glm::cross(to_sun, across) + 0.05F * to_sun;
        ASSERT_GT(baked.seen(3.0F * out, -out).a, 0.95) << angle;
    }
}

TEST(Probes, HoldTheSkyAndLampsAndAreRepairedInsideSolids) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 20), box({1.2F, 0, -0.8F}, {2.8F, 1.6F, 0.8F})},
                                 {{.base_color = {0, 0, 0, 1}}});
    input.settings.texels_per_metre = 4;
    input.sky.scale = {1, 0, 0};
    input.lights = {
        {.type = LightType::point, .position = {-4, 3, -4}, .color = {0, 1, 0}, .size = 0, .bake = LightBake::all}};
    EXPECT_TRUE(Baked(input).lighting.probes.cubes.empty());

    edit_scene(input, [](Scene& scene) { scene.motion_bounds = {{-4, 0, -4}, {4, 2, 4}}; });
    const ProbeGrid probes = Baked(input).lighting.probes;
    ASSERT_EQ(probes.size, ivec3(9, 3, 9));
    const auto cube = [&](int x, int y, int z) { return probes.cubes.at((z * 3 + y) * 9 + x); };
    EXPECT_NEAR(cube(0, 1, 0)[2].r, 1, 0.03);
    EXPECT_NEAR(cube(0, 1, 0)[3].r, 0, 0.03);
    EXPECT_NEAR(cube(0, 1, 0)[2].g, 3 / 4.0 / pi, 0.01);
    EXPECT_GT(cube(6, 1, 4)[2].r, 0.5);  // Inside the box.
}

TEST(Probes, KnowWhichSideALampIsOnAndHoldTheSunsBounce) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 20)}, {{.base_color = {0.5F, 0, 0, 1}}});
    input.settings.texels_per_metre = 1;
    input.sky.scale = vec3(0);
    input.lights = {sun_light({0, -1, 0}),
                    {.direction = {-1, 0, 0}, .color = {0, 1, 0}, .intensity = 2, .size = 0, .bake = LightBake::all}};
    edit_scene(input, [](Scene& scene) { scene.motion_bounds = {{-1, 0.5F, -1}, {1, 1, 1}}; });
    const AmbientCube cube = Baked(input).lighting.probes.cubes.at(0);
    EXPECT_NEAR(cube[0].g, 2 / pi, 0.01);
    EXPECT_EQ(cube[1].g, 0);
    EXPECT_NEAR(cube[3].r, 0.5 * 3 / pi, 0.02);
}

/// The light in a closed, glowing room at the default settings, over that of endless bounces.
double share_of_all_light(float albedo, std::vector<Mesh> others = {}) {
    others.push_back(box(vec3(-1), vec3(1)));
    BakeInput input =
        make_input(others, {{.base_color = vec4(vec3(albedo), 1), .emission = vec3(1)}, {.base_color = vec4(0.9F)}});
    input.settings.bounces = BakeSettings{}.bounces;
    return Baked(input).seen(vec3(0), down).g * (1 - albedo);
}

TEST(Light, AWhiteRoomKeepsAllOfItByDefault) {
    for (const float albedo : {0.8F, 0.9F}) EXPECT_NEAR(share_of_all_light(albedo), 1, 0.03) << albedo;
}

TEST(Light, ByDefaultRisesWithTheAlbedoAndNeverLacksMuch) {
    double last = 0;
    for (int percent = 54; percent < 80; percent += 2) {
        const float albedo = static_cast<float>(percent) / 100;
        const double share = share_of_all_light(albedo), light = share / (1 - albedo);
        EXPECT_GT(share, 0.84) << albedo;
        EXPECT_GT(light, last) << albedo;
        last = light;
    }
}

TEST(Light, OfAGreyRoomHasThreeBouncesBesideAWhiteOne) {
    EXPECT_NEAR(share_of_all_light(0.5F, {with_material(box({3, -1, -1}, {5, 1, 1}), 1)}), 1 - std::pow(0.5, 4), 0.01);
}

}  // namespace
}  // namespace gnomon::test
