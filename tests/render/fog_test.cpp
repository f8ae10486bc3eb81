#include <numbers>

#include "measure/score.h"
#include "measure/truth.h"
#include "stage.h"

namespace gnomon {
namespace {

class FogStage : public test::Stage {
public:
    FogStage() {
        description.capture.size = {96, 64};
        description.fog = {.density = 0.05, .distance = 30, .resolution = 512};
        description.shadow.max_distance = 2;  // The shafts do not end with the surfaces' shadows.
    }

    /// A roof of slats under a slanting sun.
    void add_slats() {
        sun().direction = {0.3, -0.6, 0.7};
        for (int slat = -3; slat <= 3; ++slat) add_box({2.5 * slat, 5, 0}, {1.2, 0.2, 24});
        add_box({0, 2.5, -6}, {4, 5, 0.5});
    }

    static Truth truth_of(const Frame& now) { return TruthTracer(now.scene, now.time).trace(now, {.samples = 32}); }

    /// The error is in percent. Where the shafts are faint, it must also be far below that of drawing none.
    void expect_near_truth(double most_error) {
        const Frame now = frame(View::fog);
        const Truth truth = truth_of(now);
        const double without_shafts = score(Image<vec4>(now.size, vec4(1)), truth).error;
        EXPECT_LT(score(draw(now), truth).error, std::min(most_error, without_shafts / 3));
    }
};

TEST_F(FogStage, TheShareOfLightUnderARoofsEdgeFollowsTheFormula) {
    add_plate({0, 5, -3}, 10);  // Over the ray from 5 m to 15 m.
    camera() = {.position = {0, 2, 7}, .target = {0, 2, 0}, .fov = 2};
    const auto scattered = [](double metres) { return 1 - std::exp(-0.05 * metres); };
    const double expected = 1 - (scattered(15) - scattered(5)) / scattered(30);
    const Frame now = frame(View::fog);
    EXPECT_NEAR(truth_of(now).visibility.at(48, 32), expected, 0.01);
    EXPECT_NEAR(draw(now).at(48, 32).r, expected, 0.01);
    description.fog.technique = FogTechnique::march;
    description.fog.steps = 256;
    EXPECT_NEAR(draw(frame(View::fog)).at(48, 32).r, expected, 0.01);
}

TEST_F(FogStage, LitFogFollowsBeerLambertAndHenyeyGreenstein) {
    description.sky.color = {0.1, 0.2, 0.3};
    description.fog.color = {1, 0.5, 0.25};
    sun().direction = {0, -0.6, 0.8};
    add_plate({0, 10, 0}, 4, "Kd 0 0 0\nKe 1 1 1\nd 0.5").cast_shadows = false;
    const auto through_fog = [&](const dvec3& radiance, double metres, double cosine) {
        const double phase = 0.75 / (4 * std::numbers::pi * std::pow(1.25 - cosine, 1.5));
        return glm::mix(description.fog.color * (3 * phase + description.sky.color), radiance,
                        std::exp(-0.05 * metres));
    };
    const auto seen = [&](const dvec3& target) {
        camera() = {.position = {0, 2, 0}, .target = target, .fov = 1};
        return dvec3(draw(frame(View::shaded)).at(48, 32));
    };
    const dvec3& sky = description.sky.color;
    EXPECT_LT(glm::distance(seen({0, 2, -1}), through_fog(sky, 30, 0.8)), 0.003);
    EXPECT_LT(glm::distance(seen({0, 2, 1}), through_fog(sky, 30, -0.8)), 0.003);
    // A blended surface has the fog before it, and lets through that behind it.
    EXPECT_LT(glm::distance(seen({0, 3, 0}), (through_fog(dvec3(1), 8, 0.6) + through_fog(sky, 30, 0.6)) / 2.0), 0.01);
}

TEST_F(FogStage, BothTechniquesAreNearTheTruthInEveryDirection) {
    add_slats();
    description.fog.steps = 64;
    const dvec3 eye(1, 2, 7), travel = sun().direction;
    const std::vector<Camera> cameras{
        {.name = "towards", .position = eye, .target = eye - travel},
        {.name = "away", .position = {1, 4, -9}, .target = dvec3(1, 4, -9) + travel},
        {.name = "across", .position = eye, .target = {-9, 3, 9}},
        {.name = "wide", .position = eye, .target = {0, 2, 0}, .fov = 130},
        {.name = "from outside", .position = {0, 9, 26}, .target = {0, 2, 0}},
        {.name = "orthographic", .position = {14, 4, 6}, .target = {0, 2, 0}, .ortho_height = 8},
        {.name = "orthographic, along the sun", .position = -12.0 * travel, .ortho_height = 8}};
    for (const Camera& tried : cameras) {
        camera() = tried;
        for (const FogTechnique technique : {FogTechnique::moments, FogTechnique::march}) {
            description.fog.technique = technique;
            SCOPED_TRACE(tried.name + (technique == FogTechnique::march ? ", marched" : ""));
            expect_near_truth(2);
        }
    }
}

TEST_F(FogStage, ShaftsFollowMovingAndTranslucentCasters) {
    add_plate({4, 5, 0}, 6, "Kd 1 1 1\nd 0.5");
    ModelPlacement& mover = add_box({-3, 4, 0}, {8, 0.2, 2});
    mover.dynamic = true;
    mover.spin = {0, 90, 0};
    const Image<vec4> before = draw(frame(View::fog));
    description.capture.time = 1;
    const Image<vec4> after = draw(frame(View::fog));
    EXPECT_GT(test::largest_difference(before, after), 0.1);
    EXPECT_EQ(after, draw_fresh(frame(View::fog)));
    expect_near_truth(1);
}

TEST_F(FogStage, AViewRayKeepsItsLightAsTheCameraTurns) {
    add_slats();
    description.capture.size = {97, 65};  // So that a pixel's centre lies on the axis.
    const Frame first = frame(View::fog);
    const Image<vec4> still = draw(first);
    // Each turn brings another pixel's ray onto the axis, and moves the picture's edges by up to 20 degrees.
    double sum = 0;
    constexpr int turns = 24;
    for (int turn = 1; turn <= turns; ++turn) {
        const ivec2 pixel(48 + turn, 32 - turn);
        camera().target = first.scene->origin + first.viewpoint.point_at(dvec2(2 * turn) / dvec2(first.size), 1);
        sum += std::abs(draw(frame(View::fog)).at(48, 32).r - still.at(pixel.x, pixel.y).r);
    }
    EXPECT_LT(sum / turns, 0.01);
}

TEST_F(FogStage, WithNoFogNothingIsKeptAndNoPixelChanges) {
    add_slats();
    const FogSettings fog = std::exchange(description.fog, {});
    const Image<vec4> clear = draw(frame(View::shaded));
    const size_t bytes = renderer.total_bytes();
    description.fog = fog;
    EXPECT_NE(draw(frame(View::shaded)), clear);
    EXPECT_GT(renderer.total_bytes(), bytes);
    description.fog.density = 0;
    EXPECT_EQ(draw(frame(View::shaded)), clear);
    EXPECT_EQ(renderer.total_bytes(), bytes);
}

TEST_F(FogStage, ExtremeSettingsGiveFinitePictures) {
    add_slats();
    description.render.samples = 4;
    const std::vector<FogSettings> extremes{{.density = 1e6},
                                            {.density = 1e-12, .distance = 1e7},
                                            {.density = 1, .distance = 1e-6},
                                            {.density = 0.1, .resolution = 65}};
    for (const bool orthographic : {false, true}) {
        if (orthographic) camera().ortho_height = 5;
        for (const FogSettings& fog : extremes) {
            description.fog = fog;
            for (const vec4& pixel : draw(frame(View::fog)).pixels)
                ASSERT_TRUE(pixel.r >= 0 && pixel.r <= 1) << pixel.r << " at density " << fog.density;
        }
    }
    description.lights.clear();
    EXPECT_EQ(draw(frame(View::fog)), Image<vec4>(description.capture.size, vec4(1)));
}

}  // namespace
}  // namespace gnomon
