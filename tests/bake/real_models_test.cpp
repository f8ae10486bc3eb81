// What real models do to a bake: decals, small bright patches, curved walls and wide penumbrae.
#include <gmock/gmock.h>

#include "test_scenes.h"

namespace gnomon::test {
namespace {

BakeInput at_default_samples(BakeInput input) {
    input.settings.samples = BakeSettings().samples;
    return input;
}

/// The largest difference of a value from the mean of its two neighbours on a line.
float roughness(const std::function<float(float)>& value_at, float from, float to, float step) {
    float largest = 0;
    for (float x = from; x < to; x += step / 2)
        largest = std::max(largest, std::abs(value_at(x) - (value_at(x - step) + value_at(x + step)) / 2));
    return largest;
}

TEST(Decals, LeaveNoHaloInTheLightOrTheMask) {
    for (const float height : {0.0005F, 0.004F, 0.02F}) {
        const Mesh stripe = quad({0.03F, height, 0}, {0, 0, 1}, {0.07F, 0, 0});
        const Mesh stain = with_material(floor_tile({1.2F, height, 0}, 0.5F), 1);
        BakeInput input = make_input({floor_tile({0, 0, 0}, 3), stripe, stain, floor_tile({-1.3F, height / 2, 0}, 0.6F),
                                      floor_tile({-1.3F, height, 0}, 0.3F)},
                                     {{}, {.base_color = vec4(0.5F), .alpha_mode = AlphaMode::blend}});
        input.lights = {sun_light({0.3, -1, 0.2})};
        const Baked baked(input);
        for (float x = -2.5F; x < 2.5F; x += 0.013F) {
            const vec4 seen = baked.seen({x, 1, 0.1F}, down);
            ASSERT_NEAR(seen.r, 1, 0.03) << height << " at " << x;
            ASSERT_GT(seen.a, 0.98) << height << " at " << x;
        }
    }
}

TEST(Decals, AHigherSheetKeepsItsShadow) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 3), floor_tile({0, 0.1F, 0}, 1)});
    input.lights = {sun_light({0, -1, 0})};
    input.settings.bounces = 3;  // Both are white, so further bounces carry light deep into the gap.
    EXPECT_LT(Baked(input).on_floor(0, 0).a, 0.01);
    EXPECT_LT(Baked(input).on_floor(0, 0).r, 0.1);
}

/// A room 6 m wide and 3 m high, with a hole 30 cm wide in the middle of its ceiling.
BakeInput cellar() {
    constexpr float half = 0.15F;
    return at_default_samples(
        make_input({box({-3.3F, -0.3F, -3.3F}, {3.3F, 0, 3.3F}), box({-3.3F, 0, -3.3F}, {-3, 3, 3.3F}),
                    box({3, 0, -3.3F}, {3.3F, 3, 3.3F}), box({-3, 0, -3.3F}, {3, 3, -3}), box({-3, 0, 3}, {3, 3, 3.3F}),
                    box({-3.3F, 3, -3.3F}, {-half, 3.01F, 3.3F}), box({half, 3, -3.3F}, {3.3F, 3.01F, 3.3F}),
                    box({-half, 3, -3.3F}, {half, 3.01F, -half}), box({-half, 3, half}, {half, 3.01F, 3.3F})}));
}

/// The irradiance / pi from a small source of unit radiance and area on a parallel plane, 3 m away.
double from_across_the_cellar(double x, double z) {
    const double squared = x * x + z * z + 9;
    return 9 / (pi * squared * squared);
}

TEST(BrightSpots, APatchOfSunLightsTheCeilingEvenly) {
    BakeInput input = cellar();
    input.sky.scale = vec3(0);
    input.lights = {sun_light({0, -1, 0}, 0)};
    input.settings.bounces = 1;
    const Baked baked(input);
    const double radiance = 0.8 * input.lights[0].intensity / pi;
    for (float x = -2.5F; x < 2.6F; x += 0.25F) {
        for (const float z : {-2.0F, -0.8F, 1.3F})
            EXPECT_NEAR(baked.seen({x, 1, z}, -down).r / (0.09 * radiance * from_across_the_cellar(x, z)), 1, 0.25)
                << x << " " << z;
    }
}

TEST(BrightSpots, AHoleToTheSkyLightsTheFloorEvenly) {
    BakeInput input = cellar();
    input.settings.bounces = 0;
    const Baked baked(input);
    for (float x = -2.5F; x < 2.6F; x += 0.25F) {
        for (const float z : {-1.5F, 0.0F, 1.0F})
            EXPECT_NEAR(baked.on_floor(x, z).r / (0.09 * from_across_the_cellar(x, z)), 1, 0.2) << x << " " << z;
    }
}

TEST(BrightSpots, OneSpotOfALargeEmissionTextureGivesSmoothLight) {
    const auto image = std::make_shared<Image<Rgba8>>(ivec2(128), Rgba8(0, 0, 0, 255));
    for (int texel = 0; texel < 4; ++texel) image->at(80 + texel % 2, 40 + texel / 2) = Rgba8(255);
    Mesh panel = with_material(floor_tile({0, 3, 0}, 4), 1);
    panel.uvs.clear();
    for (const vec3& position : panel.positions) panel.uvs.push_back(vec2(position.x, position.z) / 8.0F + 0.5F);
    BakeInput input = at_default_samples(
        make_input({floor_tile({0, 0, 0}, 4), panel},
                   {{}, {.emission = vec3(1000), .emission_texture = {.image = image, .nearest = true}}}));
    input.sky.scale = vec3(0);
    input.settings.bounces = 0;
    const Baked baked(input);
    const vec2 spot = vec2(81, 41) / 16.0F - 4.0F;
    for (float x = -3; x < 3; x += 0.25F)
        EXPECT_NEAR(baked.on_floor(x, 0).r / (1000.0 / 64 * from_across_the_cellar(x - spot.x, spot.y)), 1, 0.1) << x;
}

TEST(BrightSpots, ABrightPartOfASkyImageCastsASmoothPenumbra) {
    Image<vec4> image({256, 128}, vec4(0));
    for (int pixel = 0; pixel < 8 * 12; ++pixel) image.at(60 + pixel % 12, 20 + pixel / 12) = vec4(100);
    BakeInput input =
        at_default_samples(make_input({floor_tile({0, 0, 0}, 4), quad({-9, 8, 0}, {0, 0, 9}, {4.5F, 0, 0})}));
    input.sky.image = std::make_shared<const Image<vec4>>(image);
    input.settings.bounces = 0;
    const Baked baked(input);
    const float lit = baked.on_floor(3.5F, 0).r;
    ASSERT_LT(baked.on_floor(-2, 0).r, 0.02 * lit);
    for (const float z : {-1.0F, 0.0F, 1.0F})
        EXPECT_LT(roughness([&](float x) { return baked.on_floor(x, z).r; }, -2, 3, 0.125F), 0.025 * lit) << z;
}

vec3 outwards(float turns) {
    return {std::cos(2 * pi * turns), 0, std::sin(2 * pi * turns)};
}

BakeInput round_hut_on(const Mesh& floor) {
    constexpr int facets = 24;
    std::vector<Mesh> meshes{floor, floor_tile({0, 2.5F, 0}, 2.05F)};
    for (int facet = 0; facet < facets; ++facet) {
        const vec3 from = 2.0F * outwards(1.0F * facet / facets),
                   to = 2.0F * outwards(1.0F * ((facet + 1) % facets) / facets);
        meshes.push_back(quad((from + to) / 2.0F + vec3(0, 1.25F, 0), {0, 1.25F, 0}, (to - from) / 2.0F));
    }
    return make_input(meshes);
}

TEST(ThinWalls, ShortOnesLeaveTheCopiesOfACurvedMeshWhole) {
    const auto is_cut = [](float rise, bool has_copy) {
        Mesh floor = floor_tile({0, 0, 0}, 3);
        floor.positions[1].y = rise;
        BakeInput input = round_hut_on(floor);
        edit_scene(input, [&](Scene& scene) {
            MeshInstance copy = scene.static_instances.front();
            copy.pose.scene_from_mesh[3].x += 7;
            if (has_copy) scene.static_instances.push_back(copy);
        });
        return Baked(input).lighting.layout->meshes.front().cut != nullptr;
    };
    EXPECT_FALSE(is_cut(0.3F, true));
    EXPECT_TRUE(is_cut(0.3F, false));
    EXPECT_TRUE(is_cut(0, true));
}

TEST(ThinWalls, ARoundHutHasNoDarkLineOutsideAndNoLightInside) {
    BakeInput input = round_hut_on(floor_tile({0, 0, 0}, 5));
    input.lights = {point_lamp({0, 2, 0}, LightBake::all)};
    input.lights[0].intensity = 0.001;
    const Baked baked(input);
    for (float turns = 0; turns < 1; turns += 0.003F) {
        ASSERT_GT(baked.on_floor(2.03F * outwards(turns).x, 2.03F * outwards(turns).z).r, 0.3) << turns;
        ASSERT_LT(baked.on_floor(1.95F * outwards(turns).x, 1.95F * outwards(turns).z).r, 0.02) << turns;
    }
}

TEST(ThinWalls, TheFloorInAClosedBoxIsDarkUpToItsWalls) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 5), box({-2.03F, -0.1F, -1.97F}, {2.06F, 3, 2.02F})});
    input.lights = {sun_light({-0.4, -0.7, -0.5})};
    const Baked baked(input);
    for (float x = 0; x < 2.05F; x += 0.02F) {
        for (const float z : {0.0F, 2.0F}) ASSERT_LT(glm::length(baked.on_floor(x, z)), 0.005) << x << " " << z;
    }
    EXPECT_GT(baked.on_floor(2.08F, 0).r, 0.4);
}

/// The share of a disc that lies past a straight edge, which is `offset` radii from its centre.
float disc_share(float offset) {
    offset = std::clamp(offset, -1.0F, 1.0F);
    return 1 - (std::acos(offset) - offset * std::sqrt(1 - offset * offset)) / pi;
}

TEST(WidePenumbrae, AreSmoothToTheirEndsForTheSunAndForALamp) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 4), quad({-20, 10, 0}, {0, 0, 20}, {20, 0, 0})});
    input.lights = {sun_light({0, -1, 0}, 2 * glm::degrees(std::atan(0.2))),
                    point_lamp({0, 50, 0}, LightBake::indirect)};
    input.lights[1].size = 8;
    const Baked baked(input);
    for (const float z : {-1.1F, 0.0F, 0.7F}) {
        for (float x = -2.3F; x < 2.3F; x += 0.03F) {
            ASSERT_NEAR(baked.on_floor(x, z).a, disc_share(x / 2), 0.035) << x << " " << z;
            ASSERT_NEAR(baked.lamp_mask_on_floor(0, x, z), disc_share(x / 2), 0.05) << x << " " << z;
        }
    }
}

TEST(WidePenumbrae, ALampsMaskHasNoSeamBetweenTwoFloors) {
    BakeInput input =
        make_input({floor_tile({-2, 0, 0}, 2), floor_tile({2, 0, 0}, 2), quad({-3, 3, 0}, {0, 0, 3}, {3, 0, 0})});
    input.lights = {point_lamp({0, 6, 0}, LightBake::indirect)};
    input.lights[0].size = 0.3;
    const Baked baked(input);
    for (float z = -1.5F; z < 1.5F; z += 0.07F)
        EXPECT_NEAR(baked.lamp_mask_on_floor(0, -1e-3F, z), baked.lamp_mask_on_floor(0, 1e-3F, z), 0.02) << z;
}

}  // namespace
}  // namespace gnomon::test
