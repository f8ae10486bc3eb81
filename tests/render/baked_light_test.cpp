// The lamps' masks and the lightmap's direction, through the forward pass.
#include <gmock/gmock.h>

#include <glm/gtc/quaternion.hpp>
#include "core/image_io.h"
#include "scene/baked/lamp_masks.h"

#include "stage.h"

namespace gnomon {
namespace {

class BakedLight : public test::Stage {
protected:
    BakedLight() {
        description.sky.color = dvec3(0);
        description.bake.bounces = 0;
        description.bake.texels_per_metre = 4;
        description.lights = {lamp_at({-3, 3, 0}, LightBake::all)};
    }

    static Light lamp_at(const dvec3& position, LightBake mode) {
        return {.type = LightType::point, .position = position, .intensity = 30, .size = 0.05, .bake = mode};
    }

    /// The point under the lamp when it is live, and when it is baked.
    vec2 live_and_baked(const dvec3& point) {
        baked = nullptr;
        sun().bake = LightBake::off;
        const float live = draw_at(View::shaded, point).r;
        sun().bake = LightBake::all;
        bake();
        return {live, draw_at(View::shaded, point).r};
    }
};

TEST_F(BakedLight, ShowsANormalMapAsTheLiveLampDoes) {
    folder.write("left.png", encode_png(Image<Rgba8>({2, 2}, {51, 128, 230, 255}), Channels::rgb));
    folder.write("right.png", encode_png(Image<Rgba8>({2, 2}, {191, 128, 238, 255}), Channels::rgb));
    add_plate({0, 0.2, 1.5}, 2, "Kd 1 1 1\nnorm left.png");
    add_plate({0, 0.2, -1.5}, 2, "Kd 1 1 1\nnorm right.png");
    const vec2 towards = live_and_baked({0, 0.2, 1.5});
    const vec2 away = live_and_baked({0, 0.2, -1.5});
    EXPECT_GT(towards.x, 3 * away.x);
    EXPECT_NEAR(towards.y, towards.x, 0.03 * towards.x);
    EXPECT_NEAR(away.y, away.x, 0.03 * towards.x);

    description.bake.directional = false;
    EXPECT_GT(live_and_baked({0, 0.2, -1.5}).y, 2 * away.x);
}

TEST_F(BakedLight, GivesMetalTheLiveLampsHighlight) {
    add_plate({0, 0.2, 0}, 8, "Kd 1 1 1\nPm 1\nPr 0.4");
    const dvec3 to_eye = glm::normalize(camera().position - dvec3(0, 0.2, 0));
    sun().position = dvec3(0, 0.2, 0) + 5.0 * to_eye * dvec3(-1, 1, -1);
    const vec2 peak = live_and_baked({0, 0.2, 0});
    const vec2 aside = live_and_baked({3, 0.2, 0});
    EXPECT_GT(peak.x, 10 * aside.x);
    EXPECT_NEAR(peak.y, peak.x, 0.15 * peak.x);
    EXPECT_NEAR(aside.y, aside.x, 0.02 * peak.x);
}

using BakedStage = test::Stage;

TEST_F(BakedStage, AMoverBesideAThinWallGetsNoDaylight) {
    for (const double degrees : {0.0, 30.0}) {
        description.models.resize(1);
        const auto turned = [&](const dvec3& point) {
            return glm::angleAxis(glm::radians(degrees), dvec3(0, 1, 0)) * point;
        };
        add_box({0, 3, 0}, {4.2, 0.1, 4.2}).rotation.y = degrees;
        for (const double side : {-2.0, 2.0}) {
            add_box(turned({side, 1.5, 0}), {0.1, 3, 4.1}).rotation.y = degrees;
            add_box(turned({0, 1.5, side}), {4.1, 3, 0.1}).rotation.y = degrees;
        }
        ModelPlacement& mover = add_box(turned({1.7, 1, 1.7}), dvec3(0.4));
        mover.rotation.y = degrees;
        mover.dynamic = true;
        add_box({4.1, 0.5, 3.3}, dvec3(0.4)).dynamic = true;
        bake();
        camera() = {.position = turned({1, 1.6, 1}), .target = turned({1.7, 1, 1.7}), .fov = 25};
        for (const vec4& pixel : draw(frame(View::lightmap)).pixels) ASSERT_LT(pixel.b, 0.01) << degrees;
        camera() = {.position = {5, 2, 5}, .target = {4.1, 0.5, 3.3}};
        EXPECT_GT(draw_at(View::lightmap, {4.1, 0.7, 3.3}).b, 0.2) << degrees;
    }
}

TEST_F(BakedStage, NoHiddenFaceShowsInALonePixel) {
    for (int i = 0; i < 64; ++i) {
        const ivec2 place(i % 8 - 4, i / 8 - 4);
        const double height = 0.5 + 0.3 * ((3 * place.x + place.y + 16) % 4);
        add_box({place.x, height / 2, place.y}, {0.7, height, 1});
    }
    description.models.front().texel_scale = 0.1;
    bake();
    camera() = {.position = {2.3, 4.1, 3.7}, .target = {0, 0, 0}, .fov = 40};
    description.capture.size = {1920, 1080};
    description.render.samples = 1;
    EXPECT_EQ(std::ranges::count(draw(frame(View::lightmap)).pixels, vec4(0, 0, 0, 1)), 0);
}

TEST_F(BakedStage, NoPixelIsDarkerThanAllRoundItWhereBlocksMeet) {
    const glm::dquat turn = glm::angleAxis(0.4, dvec3(0, 1, 0));
    for (int i = 0; i < 64; ++i)
        add_box(turn * dvec3(i % 8 - 4, 0.25, (i >> 3) - 4), {1, 0.5, 1}).rotation.y = glm::degrees(0.4);
    description.models.front().texel_scale = 0.1;
    description.bake.bounces = 3;
    bake();
    camera() = {.position = {0.3, 4.1, 1.7}, .target = {0, 0, 0}, .fov = 40};
    description.capture.size = {1920, 1080};
    const Image<vec4> picture = draw(frame(View::lightmap));
    int lone = 0;
    for (int y = 1; y + 1 < picture.height; ++y) {
        for (int x = 1; x + 1 < picture.width; ++x) {
            int darker_than = 0;
            for (int i = 0; i < 9; ++i)
                darker_than += picture.at(x, y).b < 0.9F * picture.at(x + i % 3 - 1, y + i / 3 - 1).b ? 1 : 0;
            lone += darker_than == 8 ? 1 : 0;
        }
    }
    EXPECT_EQ(lone, 0);
}

TEST_F(BakedStage, ASkyDomeIsTheBackgroundAndLetsTheSunIn) {
    std::string obj = "o sky\n";
    for (int corner = 0; corner < 8; ++corner)
        obj += fmt::format("v {} {} {}\n", corner % 2 * 200 - 100, corner / 2 % 2 * 200 - 100, corner / 4 * 200 - 100);
    add_model(obj + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n", "Kd 0.1 0.5 0.2");
    EXPECT_GT(draw_at(View::visibility, {0, 0, 0}).r, 0.99);
    camera() = {.position = {0, 1, 0}, .target = {0, 2, -1}};
    EXPECT_LT(glm::distance(vec3(draw_at(View::shaded, {0, 2, -1})), vec3(0.1, 0.5, 0.2)), 0.01);
}

TEST_F(BakedLight, ALampsMaskJoinsItsMapInEachMode) {
    description.lights = {lamp_at({0, 6, 0}, LightBake::indirect)};
    add_plate({-1, 3, 0}, 1);
    add_plate({1, 3, 0}, 1).dynamic = true;
    bake();
    constexpr float m = 0.4F;  // Not what the map says, so that each shows apart.
    const auto masks = find_layer(baked->layers, lamp_layer_names.front());
    const std::vector texels(masks->bytes.size() / lamp_channels,
                             LampMaskTexel{{0, 0, 102, 0}, {no_lamp, 256, 0, no_lamp}});
    auto flat = std::make_shared<BakedLighting>(*baked);
    flat->layers = lamp_layers_of(texels, masks->density);
    baked = flat;
    description.shadow.max_distance = 9;
    description.shadow.fade = 0.5;
    description.shadow.dynamic_distance = 0;
    description.capture.size = {192, 129};
    const auto f = static_cast<float>(glm::smoothstep(4.5, 9.0, glm::length(camera().position)));

    // In the static plate's shadow, in the open, and in the dynamic plate's.
    const std::vector<std::pair<MaskMode, vec3>> expected{{MaskMode::distance, {f * m, 1 - f + f * m, f * m}},
                                                          {MaskMode::overlay, {std::min(m, f), m, std::min(m, f)}},
                                                          {MaskMode::always, {m, m, m * f}},
                                                          {MaskMode::baked_only, {m, m, m}},
                                                          {MaskMode::off, {f, 1, f}}};
    for (const auto& [mode, values] : expected) {
        description.shadowmask.mode = mode;
        const Frame now = frame();
        const Image<vec4> picture = draw(now);
        for (int place = 0; place < 3; ++place)
            EXPECT_NEAR(at(picture, now, {2 * place - 2, 0, 0}).r, values[place], 0.01) << static_cast<int>(mode);
    }
}

TEST_F(BakedLight, LampsThatLoseTheirChannelKeepTheirLightAndTheirShadows) {
    add_box({0, 2, -10}, {0.5, 4, 30});
    description.lights.clear();
    for (int index = 0; index < 7; ++index) {  // Six green to the left of the wall, and one red to the right.
        description.lights.push_back(lamp_at({index < 6 ? -3 : 3, 2, 0.1 * index}, LightBake::indirect));
        description.lights.back().color = index < 6 ? dvec3(0, 1, 0) : dvec3(1, 0, 0);
    }
    bake();
    ASSERT_NE(baked->lamp_overflow, 0U);
    const vec4 near_left = draw_at(View::shaded, {-2, 0, 0});
    const vec4 near_right = draw_at(View::shaded, {2, 0, 0});
    description.shadow.max_distance = 1;
    const vec4 far_left = draw_at(View::shaded, {-2, 0, 0});
    const vec4 far_right = draw_at(View::shaded, {2, 0, 0});
    EXPECT_NEAR(far_left.g / near_left.g, 1, 0.01);
    EXPECT_NEAR(far_right.r / near_right.r, 1, 0.01);
    EXPECT_LT(far_left.r, 1e-3);
    EXPECT_LT(far_right.g, 1e-3);
}

}  // namespace
}  // namespace gnomon
