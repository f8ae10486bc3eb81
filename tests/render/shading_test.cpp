#include <gmock/gmock.h>

#include <algorithm>

#include "core/image_io.h"
#include "stage.h"

namespace gnomon {
namespace {

using Shading = test::Stage;

MATCHER_P2(IsNear, expected, tolerance, "") {
    *result_listener << arg.x << " " << arg.y << " " << arg.z;
    return glm::distance(vec3(arg), vec3(expected)) <= tolerance;
}

TEST_F(Shading, ALambertianSurfaceFollowsTheFormula) {
    sun().direction = {0, -0.6, 0.8};
    sun().color = {1, 0.5, 0.25};
    sun().shadow_color = {0.1, 0.2, 0.3};
    add_plate({-2, 3, -4}, 2);
    const vec3 direct = vec3(sun().color) * 3.0F * 0.6F / pi;
    const vec3 sky = description.sky.color;
    EXPECT_THAT(draw_at(View::shaded, {2, 0, 0}), IsNear(0.5F * (direct + sky), 2e-3));
    EXPECT_THAT(draw_at(View::shaded, {-2, 0, 0}), IsNear(0.5F * (direct * vec3(sun().shadow_color) + sky), 2e-3));
    EXPECT_THAT(draw_at(View::shaded, {0, 100, -1000}), IsNear(sky, 1e-3));
    EXPECT_THAT(draw_at(View::visibility, {0, 100, -1000}), IsNear(vec3(1), 0));
}

TEST_F(Shading, EachModeJoinsTheMapAndTheMaskByItsFormula) {
    description.shadow.dynamic_distance = 0;  // So that dynamic casters fade with the rest.
    add_plate({-2, 3, 0}, 2);
    add_plate({2, 3, 0}, 2).dynamic = true;
    bake();
    constexpr float m = 0.375F;
    auto flat = std::make_shared<BakedLighting>(*baked);
    for (Image<vec4>& page : flat->pages) page = Image<vec4>(page.size(), vec4(m));
    flat->layers.clear();
    baked = flat;
    description.shadow.max_distance = 9;
    description.shadow.fade = 0.5;
    const auto f = static_cast<float>(glm::smoothstep(4.5, 9.0, glm::length(camera().position)));

    // Under the static plate, in the open, and under the dynamic plate. The points avoid the floor's
    // diagonal, where each triangle shades the pixel off its centre.
    const std::vector<std::pair<MaskMode, vec3>> expected{{MaskMode::distance, {f * m, 1 - f + f * m, f * m}},
                                                          {MaskMode::overlay, {std::min(m, f), m, std::min(m, f)}},
                                                          {MaskMode::always, {m, m, m * f}},
                                                          {MaskMode::baked_only, {m, m, m}},
                                                          {MaskMode::off, {f, 1, f}}};
    description.capture.size = {192, 129};  // The middle row looks straight at the points.
    for (const auto& [mode, values] : expected) {
        description.shadowmask.mode = mode;
        for (int i = 0; i < 3; ++i) {
            EXPECT_NEAR(draw_at(View::visibility, {2 * i - 1.5, 0, 0}).r, values[i], 3e-3)
                << "mode " << static_cast<int>(mode);
        }
    }
    EXPECT_EQ(draw_at(View::realtime, {-2, 0, 0}).r, 0);
    EXPECT_NEAR(draw_at(View::shadowmask, {-2, 0, 0}).r, m, 1e-3);
    description.shadowmask.mode = MaskMode::distance;
    description.shadow.technique = "off";
    EXPECT_NEAR(draw_at(View::visibility, {2, 0, 0}).r, m, 1e-3);
}

TEST_F(Shading, FarDynamicObjectsTakeStaticShadeAndProbeLight) {
    add_plate({-3, 4, 0}, 5);
    add_plate({-3, 0.5, 0}, 1).dynamic = true;
    add_plate({3, 0.5, 0}, 1).dynamic = true;
    description.shadow.max_distance = 2;
    bake();
    EXPECT_LT(draw_at(View::visibility, {-3, 0.5, 0}).r, 0.01);
    EXPECT_GT(draw_at(View::visibility, {3, 0.5, 0}).r, 0.99);
    EXPECT_LT(draw_at(View::lightmap, {-3, 0.5, 0}).b, 0.85 * draw_at(View::lightmap, {3, 0.5, 0}).b);
}

TEST_F(Shading, AStaleMaskGivesWayToPagesOfTheStaticCasters) {
    add_plate({-2, 3, 0}, 2);
    description.shadow.max_distance = 2;
    bake();
    sun().direction = {4, -3, 0};
    Frame now = frame();
    now.mask_is_stale = true;
    const Image<vec4> picture = draw(now);
    EXPECT_GT(at(picture, now, {-2, 0, 0}).r, 0.98);
    EXPECT_LT(at(picture, now, {2, 0, 0}).r, 0.02);
}

TEST_F(Shading, LiveLightsFallOffWithTheSquareAndKeepToTheirCone) {
    description.sky.color = dvec3(0);
    sun() = {.type = LightType::spot,
             .position = {0, 2, 0},
             .direction = {0, -1, 0},
             .intensity = 8,
             .size = 0.1,
             .angle = 30,
             .inner_angle = 20,
             .bake = LightBake::off};
    EXPECT_NEAR(draw_at(View::shaded, {0, 0, 0}).r, 0.5 * 8 / 4 / pi, 3e-3);
    EXPECT_EQ(draw_at(View::shaded, {2, 0, 0}).r, 0);
}

TEST_F(Shading, BlendedSurfacesMixWithWhatIsBehind) {
    sun().intensity = 0;
    description.sky.color = dvec3(1);
    add_plate({0, 0.2, 0}, 3, "Kd 1 0 0\nd 0.25");
    EXPECT_THAT(draw_at(View::shaded, {0, 0.2, 0}), IsNear(vec3(0.625, 0.375, 0.375), 2e-3));
}

TEST_F(Shading, MetalInShadeMirrorsTheSky) {
    sun().intensity = 0;
    add_plate({0, 0.2, 0}, 3, "Kd 1 1 1\nPm 1\nPr 0.1");
    EXPECT_THAT(draw_at(View::shaded, {0, 0.2, 0}), IsNear(description.sky.color, 0.06));
}

TEST_F(Shading, ANormalMapsGreenPointsToItsTopAndItsRedToItsRight) {
    description.sky.color = dvec3(0);
    folder.write("normal.png",
                 encode_png(Image<Rgba8>({2, 2}, {189, 209, 204, 255}), Channels::rgb));  // (0.48, 0.64, 0.6)
    add_plate({0, 0.2, 0}, 3, "Kd 1 1 1\nnorm normal.png");
    sun().intensity = pi;
    sun().direction = -dvec3(0.48, 0.6, -0.64);  // The image's top lies towards -Z.
    EXPECT_NEAR(draw_at(View::shaded, {0, 0.2, 0}).r, 1, 0.01);
}

TEST_F(Shading, MipmapsAverageLightNotSrgbValues) {
    Image<Rgba8> checks({512, 512});
    for (int i = 0; i < 512 * 512; ++i) checks.pixels[i] = Rgba8((i + i / 512) % 2 * 255);
    folder.write("checks.png", encode_png(checks, Channels::rgb));
    add_plate({0, 0.2, 0}, 1, "Kd 1 1 1\nmap_Kd checks.png");
    sun().intensity = 0;
    description.sky.color = dvec3(1);
    for (const int anisotropy : {1, 8}) {
        description.render.anisotropy = anisotropy;
        EXPECT_NEAR(draw_at(View::shaded, {0, 0.2, 0}).r, 0.5, 0.02);
    }
}

TEST_F(Shading, TheCascadesViewRunsFromRedThroughBlueToTheMasksViolet) {
    description.shadow.layout = ShadowLayout::cascades;
    description.shadow.max_distance = 20;
    description.shadow.fade = 0.05;
    const vec4 close = draw_at(View::cascades, {0, 0, 4.3});
    const vec4 distant = draw_at(View::cascades, {10, 0, -10});
    const vec4 masked = draw_at(View::cascades, {0, 0, -17});
    EXPECT_TRUE(close.r > close.g && close.g > close.b) << close.r << " " << close.g << " " << close.b;
    EXPECT_TRUE(distant.b > distant.g && distant.g > distant.r) << distant.r << " " << distant.g << " " << distant.b;
    EXPECT_TRUE(masked.b > masked.r && masked.r > masked.g) << masked.r << " " << masked.g << " " << masked.b;
}

TEST_F(Shading, TheTexelsViewHasAChequerForEachTexelOfTheLightmap) {
    camera() = {.position = {0, 10, 0}, .up = {0, 0, -1}, .ortho_height = 4};  // It sees 6 m across.
    for (const int per_metre : {2, 3}) {
        description.bake.texels_per_metre = per_metre;
        bake();
        const Image<vec4> picture = draw(frame(View::texels));
        const auto [dark, light] = std::ranges::minmax(picture.pixels, {}, [](const vec4& pixel) { return pixel.g; });
        const float middle = (dark.g + light.g) / 2;
        int borders = 0;
        for (int x = 1; x < picture.width; ++x)
            borders += (picture.at(x, 59).g > middle) != (picture.at(x - 1, 59).g > middle) ? 1 : 0;
        EXPECT_NEAR(borders, 6 * per_metre, 1);
    }
}

TEST_F(Shading, TooManySamplesAreClampedWithOneWarning) {
    description.shadow.samples = 64;
    draw(frame());
    draw(frame());
    EXPECT_THAT(renderer.take_warnings(), testing::ElementsAre(testing::HasSubstr("shadow.samples")));
}

TEST_F(Shading, ABrokenShaderNamesItsLineAndTheLastGoodOneStays) {
    std::filesystem::copy(test::source_folder() / "shaders", folder / "shaders",
                          std::filesystem::copy_options::recursive);
    Renderer editable(folder / "shaders");
    editable.draw(frame());
    const Image<vec4> before = editable.read_picture();
    const std::string good = read_file(folder / "shaders/lib/shadowmask.glsl");

    folder.write("shaders/lib/shadowmask.glsl", "\n\nfloat broken() { return undeclared; }\n" + good);
    EXPECT_THAT([&] { editable.reload_shaders(); },
                testing::ThrowsMessage<Error>(testing::StartsWith("lib/shadowmask.glsl:3: ")));
    editable.draw(frame());
    EXPECT_EQ(editable.read_picture(), before);

    folder.write("shaders/lib/shadowmask.glsl", good + "#define shadowmask_blend(mode, s, m, f) 0.25\r\n");
    editable.reload_shaders();
    editable.draw(frame());
    EXPECT_EQ(at(editable.read_picture(), frame(), {0, 0, 0}).r, 0.25);
}

}  // namespace
}  // namespace gnomon
