// Every short cut gives the picture of the long way.
#include <algorithm>
#include <random>

#include "gl/work.h"
#include "stage.h"

namespace gnomon {
namespace {

class Town : public test::Stage {
public:
    Town() {
        sun().direction = {0.5, -0.7, 0.3};
        description.shadow.resolution = 512;  // For speed: without the cache, each frame redoes every cascade.
        for (int i = 0; i < 12; ++i) {
            const dvec3 size(uniform(0.3, 3), uniform(0.5, 5), uniform(0.3, 3));
            add_box({uniform(-8, 8), size.y / 2, uniform(-12, 3)}, size).rotation.y = uniform(0, 90);
        }
        add_plate({1, 2, 2}, 2, "Kd 1 1 1\nd 0.6");
    }

    double uniform(double low, double high) { return std::uniform_real_distribution<double>(low, high)(random); }

    std::mt19937 random{11};
};

/// The town in each layout.
class Layouts : public Town, public testing::WithParamInterface<std::string> {
public:
    Layouts() { choose(GetParam()); }

    bool runs_shadow_passes() {
        renderer.timer().set_enabled(true);
        renderer.draw(frame());
        return std::ranges::any_of(renderer.timer().collect(),
                                   [](const gl::PassTime& pass) { return pass.name.starts_with("shadow"); });
    }
};

INSTANTIATE_TEST_SUITE_P(Both, Layouts, testing::Values("msm", "msm@cascades"), test::choice_name);

TEST_P(Layouts, FusedKernelsAgreeWithThePlainPasses) {
    description.shadow.resolution = 200;  // No multiple of a tile or of a group.
    for (const auto& [technique, blur] :
         {std::pair{"msm", 5}, {"msm", 1}, {"msm", 17}, {"msm-nonlinear", 9}, {"vsm", 31}}) {
        description.shadow.technique = technique;
        description.shadow.blur = blur;
        description.shadow.kernel = FilterKernel::plain;
        const Image<vec4> plain = draw(frame());
        for (const FilterKernel kernel : {FilterKernel::sliding, FilterKernel::tiled}) {
            description.shadow.kernel = kernel;
            // The plain passes round 16-bit moments three times, which moves a few pixels by a few hundredths.
            EXPECT_LT(test::largest_difference(draw(frame()), plain), 0.05) << technique << " " << blur;
        }
        description.shadow.blur = blur == 1 ? 9 : 1;
        EXPECT_GT(test::largest_difference(draw(frame()), plain), 0.15) << "the blur must matter";
    }
}

TEST_P(Layouts, TranslucentShadowsOutliveTheFilteringOfOtherTiles) {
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

class Cache : public Town, public testing::WithParamInterface<std::string> {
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
    ModelPlacement& mover = add_box({0, 1, 0}, {1, 0.3, 2});
    mover.dynamic = true;
    mover.spin = {0, 40, 10};
    mover.path = {{.time = 0, .position = dvec3(-4, 1, 2)},
                  {.time = 2, .position = dvec3(4, 2, -3)},
                  {.time = 4, .position = dvec3(-4, 1, 2)}};
    Renderer uncached;
    Image<vec4> last(description.capture.size, vec4(1));
    for (int step = 0; step < 19; ++step) {
        change_something(step);
        Frame now = frame();
        const Image<vec4> cached = draw(now);
        now.shadow.cache = false;
        now.render.culling = Culling::frustum;
        uncached.draw(now);
        ASSERT_EQ(test::largest_difference(cached, uncached.read_picture()), 0) << "step " << step;
        EXPECT_GT(test::largest_difference(cached, std::exchange(last, cached)), 0.1)
            << "nothing changed in step " << step;
    }
    EXPECT_EQ(test::largest_difference(draw(frame()), draw_fresh(frame())), 0);
}

INSTANTIATE_TEST_SUITE_P(Storages, Cache,
                         testing::Values("msm", "pcf", "msm-soft", "msm@cascades", "pcf@cascades", "msm-soft@cascades"),
                         test::choice_name);

TEST_P(Layouts, ShadowMapsAreRedoneOnlyWhenTheirInputsChange) {
    EXPECT_TRUE(runs_shadow_passes());
    EXPECT_FALSE(runs_shadow_passes());
    description.shadow.bleed = 0.1;
    if (!description.shadow.uses_pages()) {  // These two bear on which pages are read.
        description.shadow.depth_bias = 2;
        description.shadow.fade = 0.4;
    }
    EXPECT_FALSE(runs_shadow_passes());
    sun().direction.x += 1e-4;
    EXPECT_TRUE(runs_shadow_passes());
    sun().direction.x += 1e-4;
    description.shadowmask.mode = MaskMode::baked_only;
    EXPECT_FALSE(runs_shadow_passes());
}

TEST_P(Layouts, FrustumCullingAloneDrawsTheSame) {
    description.render.culling = Culling::frustum;
    EXPECT_EQ(test::largest_difference(draw(frame(View::shaded)), draw_fresh(frame(View::shaded))), 0);
}

TEST_P(Layouts, FreezingTheShadowsChangesNoPicture) {
    description.shadow.max_distance = 12;
    add_box({0.3, 1.4, 5.8}, {0.2, 0.2, 0.2});
    bake();
    Frame now = frame(View::shaded);
    const Image<vec4> live = draw(now);
    now.cascade_viewpoint = now.viewpoint;
    EXPECT_LT(test::largest_difference(live, draw(now)), 2e-3);
}

TEST_P(Layouts, FineCastersAreSimplifiedAndCulledWithoutMovingTheirShadows) {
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
    description.shadow.max_distance = 20;
    description.render.culling = Culling::occlusion;
    const Frame now = frame();
    const Image<vec4> picture = draw(now);
    EXPECT_EQ(test::largest_difference(picture, draw_fresh(now)), 0);
    for (int i = 0; i < 29; ++i) EXPECT_LT(at(picture, now, {-1.4 + 0.1 * i, 0, 1.3 - 0.09 * i}).r, 0.01) << i;
    EXPECT_GT(at(picture, now, {1.6, 0, 0}).r, 0.99);

    // One coarse map draws the cloth once, and nothing is culled, so only simplifying can save triangles.
    choose("msm@cascades");
    description.shadow.cascades = 1;
    description.render.culling = Culling::frustum;
    gl::work() = {};
    EXPECT_LT(at(draw_fresh(frame()), now, {0.7, 0, 0}).r, 0.01);
    EXPECT_LT(gl::work().shadow_triangles, (side - 1) * (side - 1)) << "half of the cloth's";
}

using Mipmaps = Town;

TEST_F(Mipmaps, LeaveABareFloorLitAcrossTheCascadesBorders) {
    choose("msm@cascades");
    description.models.resize(1);
    description.capture.size = {384, 256};
    description.shadow.max_distance = 20;
    description.shadow.anisotropy = 4;
    for (const vec4& pixel : draw(frame()).pixels) ASSERT_GT(pixel.r, 0.97);
}

TEST_F(Mipmaps, KeepShadowsInPlace) {
    choose("msm@cascades");
    description.shadow.max_distance = 20;
    const Image<vec4> plain = draw(frame());
    description.shadow.anisotropy = 4;
    const Image<vec4> mipmapped = draw(frame());
    double difference = 0;
    for (size_t i = 0; i < plain.pixels.size(); ++i) difference += std::abs(plain.pixels[i].r - mipmapped.pixels[i].r);
    EXPECT_GT(difference, 0);
    EXPECT_LT(difference / plain.pixels.size(), 0.008);
}

}  // namespace
}  // namespace gnomon
