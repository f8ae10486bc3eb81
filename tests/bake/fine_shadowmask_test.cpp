// The mask at 2 and 4 times the lightmap's density.
#include <gmock/gmock.h>

#include "test_scenes.h"

namespace gnomon::test {
namespace {

/// Slats 1/8 m wide, one lightmap texel, with gaps as wide, under a sun that is overhead and has no size.
BakeInput slatted_roof(int mask_detail) {
    std::vector meshes{floor_tile({-1, 0, 0}, 1), floor_tile({1.1F, 0, 0}, 1.1F)};
    for (int slat = -3; slat <= 3; ++slat)
        meshes.push_back(quad({0, 1, 0.25F * slat + 0.05F}, {0, 0, 0.0625F}, {1.5F, 0, 0}));
    BakeInput input = make_input(meshes);
    input.lights = {sun_light({0, -1, 0}, 0)};
    input.settings = {.samples = 1, .mask_detail = mask_detail};
    return input;
}

float mean_error_under_slats(const Baked& baked) {
    float error = 0;
    for (int step = 0; step < 1000; ++step) {
        const float z = 0.001F * step - 0.5F;
        const float truth = std::abs(std::remainder(z - 0.05F, 0.25F)) < 0.0625F ? 0 : 1;
        error += std::abs(baked.on_floor(0.002F * step - 1.001F, z).a - truth) / 1000;
    }
    return error;
}

TEST(FineMask, KeepsShadowsThatAreOneTexelWide) {
    // There are 8 edges to a metre, and each costs about a third of a texel.
    EXPECT_GT(mean_error_under_slats(Baked(slatted_roof(1))), 0.25);
    EXPECT_LT(mean_error_under_slats(Baked(slatted_roof(2))), 0.19);
    const Baked finest(slatted_roof(4));
    EXPECT_LT(mean_error_under_slats(finest), 0.1);
    for (const float x : {-1.0F, 1.0F}) {
        EXPECT_LT(finest.on_floor(x, 0.05F).a, 0.02);
        EXPECT_GT(finest.on_floor(x, 0.175F).a, 0.98);
    }
    EXPECT_NEAR(finest.on_floor(2, 0).a, 1, 1e-5);  // Far from any edge, where nothing is traced again.
}

TEST(FineMask, IsContinuousAcrossASeam) {
    BakeInput input = slatted_roof(4);
    input.lights[0].size = 6;
    const Baked baked(input);
    for (int step = -50; step <= 50; ++step) {
        EXPECT_NEAR(baked.on_floor(-1e-4F, 0.01F * step).a, baked.on_floor(1e-4F, 0.01F * step).a, 0.03) << step;
    }
}

TEST(FineMask, LeavesTheLightmapAsItIsAndGoesWithTheMask) {
    const Baked plain(slatted_roof(1));
    EXPECT_TRUE(plain.lighting.layers.empty());
    BakeInput input = slatted_roof(0);
    const Baked automatic(input);
    EXPECT_NE(bake_key(input), bake_key(slatted_roof(2)));
    EXPECT_EQ(automatic.lighting.layers.at(0)->density, 4);
    EXPECT_TRUE(automatic.lighting.pages == plain.lighting.pages);
    input.settings.shadowmask = false;
    EXPECT_TRUE(compose(*automatic.result.bake, input)->layers.empty());
}

TEST(FineMask, IsLessFineWhereItWouldNotFitATexture) {
    BakeInput input = make_input({quad({0, 0, 0}, {0, 0, 0.1F}, {300, 0, 0}), floor_tile({0, 1, 0}, 0.2F)});
    input.lights = {sun_light({0, -1, 0})};
    input.settings = {.samples = 1, .mask_detail = 4, .max_atlas_size = 8192};
    const Baked baked(input);
    EXPECT_EQ(baked.lighting.layers.at(0)->density, 2);
    EXPECT_THAT(baked.result.warnings, testing::ElementsAre(testing::HasSubstr("bake.mask_detail: 2 is used")));
}

}  // namespace
}  // namespace gnomon::test
