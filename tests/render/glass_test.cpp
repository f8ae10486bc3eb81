// Coloured shadows. Every expected colour is a product of the panes' own transmittances.
#include "core/image_io.h"
#include "stage.h"

namespace gnomon {
namespace {

const vec3 amber(0.9, 0.6, 0.2);
const vec3 azure(0.3, 0.5, 0.9);

/// An amber pane high up, and an azure one below it that it half covers.
class Glass : public test::Stage {
protected:
    Glass() {
        camera().position = {0, 5, 9};
        description.sky.color = dvec3(0);
        description.bake.texels_per_metre = 2;
        add_plate({-1, 8, 0}, 4, "Tf 0.9 0.6 0.2");
        add_plate({1, 2, 0}, 4, "Tf 0.3 0.5 0.9");
    }

    static void expect_color(const vec3& seen, const vec3& expected, double tolerance = 0.02) {
        for (int channel = 0; channel < 3; ++channel)
            EXPECT_NEAR(seen[channel], expected[channel], tolerance * expected[channel]) << "channel " << channel;
    }

    void expect_products(const Frame& now) {
        const Image<vec4> picture = draw(now);
        expect_color(at(picture, now, {-2, 0, 0}), amber);
        expect_color(at(picture, now, {0, 0, 0}), amber * azure);
        expect_color(at(picture, now, {2.3, 0, 0}), azure);
        expect_color(at(picture, now, {4.5, 0, 0}), vec3(1));
        expect_color(at(picture, now, {0, 2, 0}), amber);      // Between the panes.
        expect_color(at(picture, now, {2.3, 2, 0}), vec3(1));  // A pane does not tint itself.
    }

    void use_lamp(LightType type) {
        const Light lamp{.name = "lamp",
                         .type = type,
                         .position = {0, 30, 0},
                         .direction = {0, -1, 0},
                         .intensity = 900,
                         .size = 0.02};
        description.lights = {sun(), lamp};
    }

    Frame lamp_frame(View view = View::visibility) {
        Frame now = frame(view);
        now.light = "lamp";
        return now;
    }
};

TEST_F(Glass, TintsTheSunWithEveryKindOfMap) {
    for (const char* technique : {"msm", "msm@cascades", "pcf@cascades", "hard", "msm-soft", "msm-soft@cascades"}) {
        SCOPED_TRACE(technique);
        choose(technique);
        expect_products(frame());
    }
}

TEST_F(Glass, TintsEveryTypeOfLampInItsMapsAndItsMask) {
    for (const LightType type : {LightType::point, LightType::spot, LightType::directional}) {
        SCOPED_TRACE(static_cast<int>(type));
        use_lamp(type);
        baked = nullptr;
        choose("msm");
        expect_products(lamp_frame());
        bake();
        choose("off");  // So that no map can stand in for the mask.
        expect_products(lamp_frame(View::shadowmask));
    }
}

TEST_F(Glass, KeepsItsColourThroughTheHandOver) {
    bake();
    description.shadow.fade = 0.5;
    for (const double distance : {30, 13, 2}) {
        SCOPED_TRACE(distance);
        description.shadow.max_distance = distance;
        expect_products(frame());
    }
    Frame stale = frame();
    stale.mask_is_stale = true;
    expect_products(stale);
}

TEST_F(Glass, CoverageLetsTheRestOfTheLightPass) {
    add_plate({-4.5, 8, 0}, 2, "Tf 0.9 0.6 0.2\nd 0.5");
    add_plate({-4.5, 7, 0}, 2, "d 0.25");
    expect_color(draw_at(View::visibility, {-4.5, 0, 0}), 0.75F * (0.5F + 0.5F * amber), 0.04);
}

TEST_F(Glass, TakesItsColourFromATexture) {
    Image<Rgba8> halves({8, 1}, Rgba8(255, 188, 188, 255));  // 188 is a half, in sRGB.
    for (int x = 4; x < 8; ++x) halves.at(x, 0) = Rgba8(188, 188, 255, 255);
    folder.write("halves.png", encode_png(halves, Channels::rgb));
    add_plate({0, 8, -6}, 4, "Tf 1 1 1\nillum 7\nmap_Kd halves.png");
    camera().position = {0, 7, -2.5};
    camera().target = {0, 0, -6};
    bake();
    for (const View view : {View::realtime, View::shadowmask}) {
        expect_color(draw_at(view, {-1, 0, -6}), {1, 0.5, 0.5});
        expect_color(draw_at(view, {1, 0, -6}), {0.5, 0.5, 1});
    }
}

TEST_F(Glass, AFrameGivesItsLightNoWhiteRim) {
    description.models.resize(1);
    add_plate({0, 6, 0}, 2, "Tf 0.9 0.6 0.2");
    for (const dvec2 side : {dvec2(21, 0), dvec2(-21, 0), dvec2(0, 21), dvec2(0, -21)})
        add_plate({side.x, 6, side.y}, 40);
    for (const char* technique : {"msm", "msm@cascades"}) {
        choose(technique);
        const Frame now = frame();
        const Image<vec4> picture = draw(now);
        for (int step = 0; step < 60; ++step) {
            const vec4 seen = at(picture, now, {0.025 * step, 0, 0});
            EXPECT_NEAR(seen.b, seen.r * amber.b / amber.r, 0.01) << technique << " " << step;
        }
    }
}

TEST_F(Glass, MovesWithItsModelAndIsCachedLikeAFreshFrame) {
    use_lamp(LightType::point);
    ModelPlacement& pane = description.models[2];
    pane.dynamic = true;
    pane.path = {{.time = 0, .position = dvec3(-3, 2, 1)},
                 {.time = 1, .position = dvec3(1, 2, 0)},
                 {.time = 2, .position = dvec3(-3, 2, 1)}};
    pane.position = dvec3(0);
    for (const char* technique : {"msm", "msm@cascades"}) {
        choose(technique);
        for (Frame now : {frame(), lamp_frame()}) {
            SCOPED_TRACE(technique + now.light);
            draw(now);
            now.time = 1;
            expect_products(now);
            EXPECT_EQ(test::largest_difference(draw(now), draw_fresh(now)), 0);
        }
    }
}

TEST_F(Glass, FiltersWhatIsSeenThroughIt) {
    description.sky.color = dvec3(1);
    sun().intensity = 0;
    camera().position = {0.01, 0.5, 0.2};
    camera().target = {0, 8, 0};
    camera().fov = 60;
    expect_color(draw_at(View::shaded, {0, 8, 0}), amber * azure);

    // Only the light from beyond a pane is tinted. This fog glows like the sky, and ends before the first one.
    description.fog.density = 1;
    description.fog.distance = 1;
    description.fog.ambient = 1;
    expect_color(draw_at(View::shaded, {0, 8, 0}), glm::mix(vec3(1), amber * azure, std::exp(-1.0F)));
}

TEST_F(Glass, TintsBakedLampsSkyLightAndBounces) {
    description.models.resize(1);
    description.bake.texels_per_metre = 0.5;
    description.bake.samples = 32;
    add_plate({0, 6, 0}, 4000, "Tf 0.9 0.6 0.2");
    description.bake.max_texels = 20'000;
    const auto baked_light = [&](const dvec3& point) {
        bake();
        return vec3(draw_at(View::lightmap, point));
    };

    description.sky.color = dvec3(1);
    expect_color(baked_light({0, 0, 0}), amber);

    description.sky.color = dvec3(0);
    sun().bake = LightBake::all;
    expect_color(baked_light({0, 0, 0}), amber * static_cast<float>(sun().intensity) / pi);

    // The side of a box sees only the floor's light, which is grey times the tint.
    sun().bake = LightBake::indirect;
    description.bake.bounces = 1;
    add_box({0, 1, 0}, dvec3(2));
    const vec3 bounced = baked_light({0, 1, 1});
    EXPECT_GT(bounced.r, 0.1);
    expect_color(bounced / bounced.r, amber / amber.r);
}

TEST_F(Glass, CostsNoMemoryWhereThereIsNone) {
    draw(frame());
    const size_t with_glass = renderer.shadow_bytes();
    description.models.resize(1);
    draw(frame());
    Renderer fresh;
    fresh.draw(frame());
    EXPECT_EQ(renderer.shadow_bytes(), fresh.shadow_bytes());
    EXPECT_LT(fresh.shadow_bytes(), with_glass);
}

}  // namespace
}  // namespace gnomon
