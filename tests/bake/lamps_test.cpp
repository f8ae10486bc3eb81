// Many lamps, and the lamps' masks.
#include <gmock/gmock.h>

#include "bake/lamp_overflow.h"
#include "bake/light/lamps.h"
#include "bake/reflections/lit_scene.h"
#include "scene/baked/lamp_masks.h"
#include "test_scenes.h"

namespace gnomon::test {
namespace {

using testing::ElementsAre;

BakeInput night(std::vector<Mesh> meshes) {
    BakeInput input = make_input(std::move(meshes));
    input.sky.scale = vec3(0);
    input.settings.bounces = 0;
    return input;
}

/// `side` x `side` lamps of mixed strengths, 2 m above a floor of 12 x 12 m.
std::vector<Light> lamp_field(int side, LightBake bake) {
    std::vector<Light> lamps;
    for (int index = 0; index < side * side; ++index) {
        const dvec2 place = 12.0 * (dvec2(index % side, index / side) + 0.5) / static_cast<double>(side) - 6.0;
        lamps.push_back(point_lamp({place.x, 2, place.y}, bake));
        lamps.back().intensity = 1 + index % 3;
    }
    return lamps;
}

TEST(ManyLamps, GiveTheSumOfTheirLightAndNoneBehindAWall) {
    BakeInput input = night({floor_tile({0, 0, 0}, 8), box({6.5F, 0, -8}, {7, 3, 8})});
    input.settings.texels_per_metre = 4;
    input.settings.samples = 64;
    input.lights = lamp_field(14, LightBake::all);
    const Baked baked(input);
    for (float x = -7; x < 6; x += 0.37F) {
        const dvec3 point(x, 0, 0.6 * x);
        double expected = 0;
        for (const Light& lamp : input.lights)
            expected += lamp.intensity * 2 / std::pow(glm::distance(lamp.position, point), 3) / pi;
        EXPECT_NEAR(baked.on_floor(x, 0.6F * x).r, expected, 0.02 * expected) << x;
        EXPECT_EQ(baked.on_floor(7.7F, x).r, 0) << x;
    }
}

TEST(ManyLamps, AreRankedWithoutVisitingThemAll) {
    const std::vector<Light> lamps = lamp_field(100, LightBake::all);
    std::vector<bake::LightBounds> bounds;
    bounds.reserve(lamps.size());
    for (const Light& lamp : lamps) {
        bounds.push_back({{lamp.position, lamp.position}, static_cast<float>(lamp.intensity)});
    }
    const bake::Receiver receiver{{1.03F, 1.5F, -2.01F}, {0, 1, 0}, 0.01F, 0};
    size_t visits = 0;
    const auto irradiance = [&](uint32_t index, const bake::Receiver& /*receiver*/) {
        ++visits;
        return bounds[index].power * 0.5F / std::pow(glm::distance(bounds[index].box.min, receiver.position), 3.0F);
    };
    const bake::LightTree tree(bounds, irradiance);
    bake::LightCut cut;
    tree.find_strongest(receiver, 16, false, cut);
    EXPECT_LT(visits, 200U);

    std::vector<float> all;
    for (uint32_t index = 0; index < lamps.size(); ++index) all.push_back(irradiance(index, receiver));
    std::ranges::sort(all, std::greater());
    ASSERT_EQ(cut.exact.size(), 16U);
    for (size_t rank = 0; rank < 16; ++rank) EXPECT_EQ(cut.exact[rank].importance, all[rank]);

    constexpr int samples = 4096;
    double sampled = 0;
    for (int sample = 0; sample < samples; ++sample) {
        const auto chosen = tree.choose(cut, receiver, (sample + 0.5) / samples).value_or(bake::LightTree::Choice{});
        sampled += chosen.weight * irradiance(chosen.light, receiver) / samples;
    }
    double rest = 0;
    for (size_t rank = 16; rank < all.size(); ++rank) rest += all[rank];
    EXPECT_NEAR(sampled, rest, 0.01 * rest);
}

TEST(Lamp, ThatCutsAWallLightsNothingBehindItAndIsNotShadowedByItsBulb) {
    BakeInput input =
        night({floor_tile({0, 0, 0}, 3), quad({0, 1.5F, 0}, {0, 1.5F, 0}, {0, 0, 3}), ball({0.03F, 1, 0.4F}, 0.02F)});
    input.lights = {point_lamp({0.03, 1, 0.4}, LightBake::all)};
    const Baked baked(input);
    for (float z = -2.5F; z < 2.5F; z += 0.5F) {
        for (const float x : {-0.4F, -1.0F, -2.5F}) EXPECT_EQ(baked.on_floor(x, z).r, 0) << x << " " << z;
    }
    EXPECT_NEAR(baked.on_floor(2.03F, 0.4F).r, 3 / std::pow(5, 1.5) / pi, 0.002);
}

TEST(Lamp, ThatCastsNoShadowsShinesThroughAndGetsNoMask) {
    BakeInput input = night({floor_tile({0, 0, 0}, 2), floor_tile({0, 1, 0}, 1)});
    input.lights = {sun_light({0, -1, 0}), point_lamp({0, 2, 0}, LightBake::all),
                    point_lamp({0, 3, 0}, LightBake::indirect)};
    for (Light& light : input.lights) light.cast_shadows = false;
    const Baked baked(input);
    EXPECT_NEAR(baked.on_floor(0, 0).r, 3 / 4.0 / pi, 0.005);
    EXPECT_NEAR(baked.on_floor(0, 0).a, 1, 1e-3);
    EXPECT_TRUE(baked.lighting.masked_lamps.empty());
}

TEST(LampMasks, HoldEachLightsOwnShadow) {
    BakeInput input = night({floor_tile({0, 0, 0}, 4), floor_tile({0, 1, 0}, 0.5F)});
    input.lights = {sun_light({0, -1, 0}), sun_light({1, -0.5, 0}), point_lamp({0, 2, 2}, LightBake::indirect),
                    point_lamp({0, 2, 0}, LightBake::off)};
    for (const int detail : {0, 1}) {
        input.settings.mask_detail = detail;
        const Baked baked(input);
        EXPECT_THAT(lamp_mask_ids(baked.lighting, input.lights, dvec3(0)), ElementsAre(no_mask, 0, 1, no_mask));
        EXPECT_EQ(find_layer(baked.lighting.layers, "lamp_masks")->density, detail == 1 ? 1 : 2);
        EXPECT_FALSE(mask_has_gaps(baked.lighting, 0));
        // The second sun's shadow spans x = 1.5 to 2.5, and the lamp's z = -3 to -1.
        for (const auto& [x, expected] : {std::pair(1.3F, 1.0), {1.7F, 0}, {2.3F, 0}, {2.7F, 1}})
            EXPECT_NEAR(baked.lamp_mask_on_floor(0, x, 0), expected, 1e-3) << x;
        for (const auto& [z, expected] : {std::pair(-3.3F, 1.0), {-2.7F, 0}, {-1.3F, 0}, {-0.7F, 1}})
            EXPECT_NEAR(baked.lamp_mask_on_floor(1, 0, z), expected, 1e-3) << z;
        EXPECT_NEAR(baked.lamp_mask_on_floor(0, 1.5F, 0), 0.5, 0.1);
        EXPECT_NEAR(baked.lamp_mask_on_floor(1, 2, 0), 1, 1e-3);
        EXPECT_EQ(baked.on_floor(3, 3).r, 0);
    }
}

TEST(LampMasks, AreDroppedForALampThatMovedAndWhenSwitchedOff) {
    BakeInput input = night({floor_tile({0, 0, 0}, 1)});
    input.lights.assign(3, point_lamp({0, 2, 0}, LightBake::indirect));
    input.lights[0].position.x = 1;
    const Baked baked(input);
    std::vector<Light> edited = input.lights;
    edited[0].position.x += 0.01;
    edited[1].color = {1, 0, 0};
    EXPECT_THAT(lamp_mask_ids(baked.lighting, edited, dvec3(0)), ElementsAre(no_mask, 1, 2));
    input.settings.shadowmask = false;
    EXPECT_TRUE(compose(*baked.result.bake, input)->masked_lamps.empty());
}

TEST(LampMasks, RunOnToTheEdgeOfASpotLightsCone) {
    BakeInput input = night({floor_tile({0, 0, 0}, 3)});
    input.lights = {{.type = LightType::spot, .position = {0, 2, 0}, .direction = down, .size = 0, .inner_angle = 45}};
    const Baked baked(input);
    for (float angle = 0; angle < 2 * pi; angle += 0.1F)
        EXPECT_NEAR(baked.lamp_mask_on_floor(0, 2 * std::cos(angle), 2 * std::sin(angle)), 1, 1e-3) << angle;
}

TEST(LampMasks, GoToTheStrongestLampsThatAreNotBlockedAndTheRestAreReported) {
    BakeInput input = night({floor_tile({0, 0, 0}, 4), box({-0.2F, 0, -4}, {0.2F, 4, 4})});
    for (int index = 0; index < 8; ++index) {  // Six to the left of the wall, and two far stronger to the right.
        input.lights.push_back(point_lamp({index < 6 ? -2 : 2, 2, 0.01 * index}, LightBake::indirect));
        input.lights.back().intensity = std::pow(2, index);
    }
    const Baked baked(input);
    std::vector<float> left, right;
    for (int id = 0; id < 8; ++id) {
        left.push_back(std::round(100 * baked.lamp_mask_on_floor(id, -1, 1)));
        right.push_back(std::round(100 * baked.lamp_mask_on_floor(id, 1, 1)));
        EXPECT_EQ(mask_has_gaps(baked.lighting, id), id < 2) << id;
    }
    EXPECT_THAT(left, ElementsAre(-100, -100, 100, 100, 100, 100, 0, 0));
    EXPECT_THAT(right, ElementsAre(0, 0, 0, 0, 0, 0, 100, 100));

    const std::vector<LampOverflow> overflows = find_lamp_overflow(input);
    ASSERT_EQ(overflows.size(), 2U);
    for (const LampOverflow& overflow : overflows) {
        EXPECT_LT(overflow.light, 2U);
        EXPECT_NEAR(overflow.share, 1, 0.01);
        EXPECT_NEAR(overflow.where.max.x, -0.2, 0.01);
    }
}

TEST(LampMasks, ServeHundredsOfLamps) {
    BakeInput input = night({floor_tile({0, 0, 0}, 6)});
    input.lights = lamp_field(18, LightBake::indirect);
    for (Light& lamp : input.lights) {
        lamp.position.y = 0.2;
        lamp.range = 0.35;
    }
    const Baked baked(input);
    for (int id = 0; id < 18 * 18; ++id) {
        const vec3 place = input.lights[id].position;
        ASSERT_NEAR(baked.lamp_mask_on_floor(id, place.x, place.z), 1, 1e-3) << id;
    }
    EXPECT_EQ(baked.lighting.lamp_overflow, 0U);
}

TEST(LampMasks, DoNotLeakUnderTheThinWallOfARoom) {
    BakeInput input = night({floor_tile({0, 0, 0}, 3), floor_tile({0, 2, 0}, 1.03F)});
    edit_scene(input, [](Scene& scene) {
        for (const float side : {-1.03F, 1.03F}) {
            add_static_mesh(scene, quad({side, 1, 0}, {0, 1, 0}, {0, 0, 1.03F}));
            add_static_mesh(scene, quad({0, 1, side}, {0, 1, 0}, {1.03F, 0, 0}));
        }
    });
    input.lights = {point_lamp({2.5, 1, 0}, LightBake::indirect), point_lamp({0, 1, 0}, LightBake::indirect)};
    for (const int detail : {0, 1}) {
        input.settings.mask_detail = detail;
        const Baked baked(input);
        for (float z = -0.9F; z < 0.9F; z += 0.07F) EXPECT_LT(baked.lamp_mask_on_floor(0, 1.02F, z), 0.01) << detail;
    }
}

TEST(Lamps, ThoseThatAReflectionShowsAreTheNearestWhetherOrNotTheyCastShadows) {
    BakeInput input = night({floor_tile({0, 0, 0}, 1)});
    for (int index = 0; index < 9; ++index) {
        input.lights.push_back(point_lamp({20 + index, 2, 0}, LightBake::indirect));
        input.lights.back().cast_shadows = false;
    }
    input.lights.push_back(point_lamp({0, 2, 0}, LightBake::indirect));
    const bake::LitScene lit(*Baked(input).result.bake, input);
    EXPECT_FLOAT_EQ(lit.lamps_near({0, 1, 0}).front()->source.falloff_distance({0, 1, 0}), 1);
    EXPECT_NEAR(lit.lamps_near({0, 1, 0}).front()->source.arriving_at({0, 1, 0}).y, 1, 1e-5);
}

}  // namespace
}  // namespace gnomon::test
