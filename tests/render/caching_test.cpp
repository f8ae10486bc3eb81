// Every short cut gives the picture of the long way.
#include <algorithm>
#include <random>

#include "stage.h"

namespace gnomon {
namespace {

class Town : public test::Stage {
public:
    Town() {
        sun().direction = {0.5, -0.7, 0.3};
        for (int i = 0; i < 12; ++i) {
            const dvec3 size(uniform(0.3, 3), uniform(0.5, 5), uniform(0.3, 3));
            add_box({uniform(-8, 8), size.y / 2, uniform(-12, 3)}, size).rotation.y = uniform(0, 90);
        }
        add_plate({1, 2, 2}, 2, "Kd 1 1 1\nd 0.6");
    }

    double uniform(double low, double high) { return std::uniform_real_distribution<double>(low, high)(random); }

    std::mt19937 random{11};
};

using Kernels = Town;

TEST_F(Kernels, FusedOnesAgreeWithThePlainPasses) {
    description.shadow.resolution = 200;  // No multiple of a tile or of a group.
    for (const auto& [technique, blur] : {std::pair{"msm", 5}, {"msm", 1}, {"msm-nonlinear", 9}, {"vsm", 31}}) {
        description.shadow.technique = technique;
        description.shadow.blur = blur;
        description.shadow.moment_bias = 5e-4;  // The plain passes round three times, which must not decide this.
        description.shadow.kernel = FilterKernel::plain;
        const Image<vec4> plain = draw(frame());
        for (const FilterKernel kernel : {FilterKernel::sliding, FilterKernel::tiled}) {
            description.shadow.kernel = kernel;
            EXPECT_LT(test::largest_difference(draw(frame()), plain), 0.03) << technique << " " << blur;
        }
        description.shadow.blur = blur == 1 ? 9 : 1;
        EXPECT_GT(test::largest_difference(draw(frame()), plain), 0.15) << "the blur must matter";
    }
}

TEST_F(Kernels, TranslucentShadowsOutliveTheFilteringOfOtherTiles) {
    ModelPlacement& mover = add_box({-4, 1, -3}, {0.3, 0.3, 0.3});
    mover.dynamic = true;
    mover.spin = {0, 40, 0};
    for (const FilterKernel kernel : {FilterKernel::plain, FilterKernel::sliding, FilterKernel::tiled}) {
        description.shadow.kernel = kernel;
        draw(frame());
        description.capture.time += 1;
        const Frame later = frame();
        EXPECT_EQ(test::largest_difference(draw(later), draw_fresh(later)), 0) << static_cast<int>(kernel);
    }
}

class Cache : public Town, public testing::WithParamInterface<const char*> {
public:
    void change_something(int step) {
        const dvec3 shift(uniform(-1, 1), uniform(-0.2, 0.2), uniform(-1, 1));
        if (step % 2 == 0) camera().position += shift * (step % 8 == 0 ? 1.5 : 0.05);
        if (step % 3 == 0) camera().target += shift * 1.5;
        if (step % 4 != 0) description.capture.time += 0.3;
        if (step == 9) sun().direction.x -= 0.2;
        if (step == 11) description.shadow.normal_bias = 6;
        if (step == 13) description.shadowmask.mode = MaskMode::always;
        if (step == 15) description.shadowmask.mode = MaskMode::distance;
        if (step == 16) camera().ortho_height = 8;
    }
};

TEST_P(Cache, ACachedFrameEqualsAFreshOne) {
    choose(GetParam());
    description.render.culling = Culling::occlusion;
    description.render.samples = 4;
    ModelPlacement& mover = add_box({0, 1, 0}, {1, 0.3, 2});
    mover.dynamic = true;
    mover.spin = {0, 40, 10};
    mover.path = {{.time = 0, .position = dvec3(-4, 1, 2)},
                  {.time = 2, .position = dvec3(4, 2, -3)},
                  {.time = 4, .position = dvec3(-4, 1, 2)}};
    Renderer uncached;
    for (int step = 0; step < 19; ++step) {
        change_something(step);
        Frame now = frame();
        const Image<vec4> cached = draw(now);
        now.shadow.cache = false;
        now.render.culling = Culling::frustum;
        uncached.draw(now);
        ASSERT_EQ(test::largest_difference(cached, uncached.read_picture()), 0) << "step " << step;
    }
    EXPECT_EQ(test::largest_difference(draw(frame()), draw_fresh(frame())), 0);
}

INSTANTIATE_TEST_SUITE_P(Storages, Cache,
                         testing::Values("msm", "pcf", "msm-soft", "msm@pages", "pcf@pages", "msm-soft@pages"),
                         [](const auto& named) { return std::to_string(named.index); });

class Passes : public Town {
public:
    bool runs_shadow_passes() {
        renderer.timer().set_enabled(true);
        renderer.draw(frame());
        return std::ranges::any_of(renderer.timer().collect(),
                                   [](const gl::PassTime& pass) { return pass.name.starts_with("shadow"); });
    }
};

TEST_F(Passes, ShadowMapsAreRedoneOnlyWhenTheirInputsChange) {
    EXPECT_TRUE(runs_shadow_passes());
    EXPECT_FALSE(runs_shadow_passes());
    description.shadow.bleed = 0.1;
    description.shadow.depth_bias = 2;
    description.shadow.fade = 0.4;
    EXPECT_FALSE(runs_shadow_passes());
    sun().direction.x += 1e-4;
    EXPECT_TRUE(runs_shadow_passes());
    sun().direction.x += 1e-4;
    description.shadowmask.mode = MaskMode::baked_only;
    EXPECT_FALSE(runs_shadow_passes());
}

TEST_F(Passes, PagesAreDrawnOnlyOnce) {
    choose("msm@pages");
    EXPECT_TRUE(runs_shadow_passes());
    description.shadow.bleed = 0.1;
    EXPECT_FALSE(runs_shadow_passes());
    sun().direction.x += 1e-4;
    EXPECT_TRUE(runs_shadow_passes());
}

TEST_F(Passes, MipmapsLeaveABareFloorLitAcrossTheCascadesBorders) {
    description.models.resize(1);
    description.capture.size = {384, 256};
    description.shadow.anisotropy = 4;
    for (const vec4& pixel : draw(frame()).pixels) ASSERT_GT(pixel.r, 0.97);
}

TEST_F(Passes, FrustumCullingAloneWantsEnoughTiles) {
    description.render.culling = Culling::frustum;
    EXPECT_EQ(test::largest_difference(draw(frame(View::shaded)), draw_fresh(frame(View::shaded))), 0);
}

TEST_F(Passes, ProgramsForOneZoneShadeAsTheGeneralOneDoes) {
    description.shadow.max_distance = 12;
    add_box({0.3, 1.4, 5.8}, {0.2, 0.2, 0.2});
    bake();
    Frame now = frame(View::shaded);
    const Image<vec4> by_zone = draw(now);
    now.cascade_viewpoint = now.viewpoint;  // Frozen cascades use the general program throughout.
    EXPECT_LT(test::largest_difference(by_zone, draw(now)), 2e-3);
}

TEST_F(Passes, FineCastersAreSimplifiedAndCulledWithoutMovingTheirShadows) {
    std::string obj;
    constexpr int side = 90;
    for (int i = 0; i < side * side; ++i) {
        const dvec2 place = dvec2(ivec2(i % side, i / side)) / (side - 1.0) - 0.5;
        obj += fmt::format("v {} {} {}\n", 3 * place.x, 0.3 * std::cos(5 * place.x + 3 * place.y), 3 * place.y);
    }
    for (int i = 1; i < side * (side - 1); ++i) {
        if (i % side != 0) obj += fmt::format("f {} {} {} {}\n", i, i + side, i + side + 1, i + 1);
    }
    description.models.resize(1);
    description.models.push_back({.file = folder.write("cloth.obj", obj), .position = {0, 3.5, 0}});
    add_plate({-1.5, 5, 0}, 3);  // It hides half of the cloth from the sun.
    sun().direction = {0, -1, 0};
    description.render.culling = Culling::occlusion;
    const Frame now = frame();
    const Image<vec4> picture = draw(now);
    EXPECT_EQ(test::largest_difference(picture, draw_fresh(now)), 0);
    for (int i = 0; i < 29; ++i) EXPECT_LT(at(picture, now, {-1.4 + 0.1 * i, 0, 1.3 - 0.09 * i}).r, 0.01) << i;
    EXPECT_GT(at(picture, now, {1.6, 0, 0}).r, 0.99);
}

TEST_F(Passes, MipmapsKeepShadowsInPlace) {
    const Image<vec4> plain = draw(frame());
    description.shadow.anisotropy = 4;
    const Image<vec4> mipmapped = draw(frame());
    double difference = 0;
    for (size_t i = 0; i < plain.pixels.size(); ++i) difference += std::abs(plain.pixels[i].r - mipmapped.pixels[i].r);
    EXPECT_GT(difference, 0);
    EXPECT_LT(difference / plain.pixels.size(), 0.03);
}

}  // namespace
}  // namespace gnomon
