#include "render/shadows/cascades.h"

#include <random>

#include "scene/scene.h"
#include "stage.h"

namespace gnomon {
namespace {

class Dice {
public:
    double uniform(double low, double high) { return std::uniform_real_distribution<double>(low, high)(random_); }
    dvec3 anywhere(double reach) { return {uniform(-reach, reach), uniform(-reach, reach), uniform(-reach, reach)}; }

private:
    std::mt19937 random_{3};
};

class Cascades : public testing::Test, public Dice {
public:
    Viewpoint random_viewpoint() {
        const Camera camera{.position = anywhere(50), .target = anywhere(50), .fov = 60};
        return viewpoint_of(camera, Scene{.bounds = world}, {1600, 900});
    }

    Bounds world{vec3(-5000), vec3(5000)};
    ShadowSettings settings{.layout = ShadowLayout::cascades};
};

TEST_F(Cascades, SplitEvenlyOrByEqualRatios) {
    const LightSpace sun = light_space_of({.direction = {0.3, -0.8, 0.2}}, {&world, 1});
    const Viewpoint view = random_viewpoint();
    settings.split = 0;
    const std::vector<Cascade> even = fit_cascades(sun, view, settings);
    settings.split = 1;
    const std::vector<Cascade> ratios = fit_cascades(sun, view, settings);
    ASSERT_EQ(even.size(), 4);
    ASSERT_EQ(ratios.size(), 4);
    for (int i = 1; i < 4; ++i) {
        EXPECT_NEAR(even[i].limit - even[i - 1].limit, even[0].limit, 1e-9);
        EXPECT_NEAR(ratios[i].limit / ratios[i - 1].limit, ratios[1].limit / ratios[0].limit, 1e-9);
    }
    EXPECT_LT(ratios.front().limit, even.front().limit);
    EXPECT_DOUBLE_EQ(ratios.back().limit, even.back().limit);
}

TEST_F(Cascades, MoveOnlyByWholeTexels) {
    const LightSpace sun = light_space_of({.direction = {0.3, -0.8, 0.2}}, {&world, 1});
    const std::vector<Cascade> first = fit_cascades(sun, random_viewpoint(), settings);
    for (int trial = 0; trial < 50; ++trial) {
        const std::vector<Cascade> moved = fit_cascades(sun, random_viewpoint(), settings);
        for (size_t c = 0; c < first.size(); ++c) {
            ASSERT_EQ(moved[c].view.texel_size, first[c].view.texel_size);
            const dvec2 texels = (moved[c].view.corner - first[c].view.corner) / first[c].view.texel_size;
            ASSERT_LT(glm::distance(texels, glm::round(texels)), 1e-6);
        }
    }
}

TEST_F(Cascades, SpendNoTexelsOrDepthOutsideASmallScene) {
    const Bounds table{{-1, 0, -1}, {1, 0.1F, 1}};
    const std::vector<Cascade> layout =
        fit_cascades(light_space_of({.direction = {0, -1, 0}}, {&table, 1}), random_viewpoint(), settings);
    EXPECT_LT(layout.back().view.texel_size * settings.resolution, 2.1);
    EXPECT_LT(layout.back().view.far_z - layout.back().view.receiver_near_z, 0.2);
}

class DrawnCascades : public test::Stage, public Dice {
public:
    DrawnCascades() { choose("msm@cascades"); }
};

// The inspector runs the shading pass's own choice of cascade, so this holds the shader and the fitting to each other.
TEST_F(DrawnCascades, HoldEveryVisiblePointWithRoomForTheFilter) {
    add_box({0, 0, 0}, dvec3(2000));  // So that the scene's bounds never narrow a cascade.
    description.capture.size = {32, 18};
    description.shadow.resolution = 128;
    description.shadow.blur = 9;
    constexpr float reach = 4.5;  // Of nine taps, in texels.
    for (int trial = 0; trial < 20; ++trial) {
        SCOPED_TRACE(trial);
        description.shadow.cascades = 1 + trial % 4;
        description.shadow.split = uniform(0, 1);
        sun().direction = trial < 4 ? dvec3(0, trial % 2 * 2 - 1, 0) : anywhere(1);
        camera() = {.position = anywhere(50), .target = anywhere(50), .fov = uniform(5, 130)};
        if (trial % 5 == 0) camera().ortho_height = 20;
        const Frame now = frame();
        renderer.draw(now);
        for (int i = 0; i < 40; ++i) {
            // Many lie on the picture's edges and corners, and some at the very end of the shadows.
            const double depth = description.shadow.max_distance * (i < 8 ? 0.9999 : uniform(0.001, 0.9999));
            const dvec3 point = now.viewpoint.point_at(glm::clamp(dvec2(anywhere(2)), -1.0, 1.0), depth);
            const std::optional<Inspection> held = renderer.inspect(point, -glm::normalize(sun().direction));
            ASSERT_TRUE(held) << "at a depth of " << depth;
            ASSERT_GE(std::min(held->texel.x, held->texel.y), reach);
            ASSERT_LE(std::max(held->texel.x, held->texel.y), 128 - reach);
            ASSERT_LT(std::abs(held->depth), 1);
        }
    }
}

TEST_F(DrawnCascades, EdgesStandStillWhenTheMapMoves) {
    add_box({0, 0.5, 0}, {1, 1, 1}).rotation.y = 25;
    sun().direction = {0.5, -0.7, 0.3};
    camera() = {.position = {0, 4, 3}, .fov = 40};
    description.shadow.cascades = 1;
    description.shadow.max_distance = 15;
    description.shadow.resolution = 256;  // A texel is several pixels wide, so a slip of part of one shows.
    Frame now = frame();
    const Image<vec4> before = draw(now);
    ASSERT_LT(at(before, now, {0.9, 0, 0.5}).r, 0.1);
    const dvec3 corner = renderer.map_outlines().at(0).corners[0];
    for (const dvec3 step : {dvec3(2, 0, 0.3), dvec3(-1.7, 0.4, 0), dvec3(0.2, 0, 2.1)}) {
        now.cascade_viewpoint = now.viewpoint;
        now.cascade_viewpoint->eye += step;
        EXPECT_LT(test::largest_difference(draw(now), before), 0.03);
        EXPECT_GT(glm::distance(renderer.map_outlines().at(0).corners[0], corner), 1) << "the map must move";
    }
}

}  // namespace
}  // namespace gnomon
