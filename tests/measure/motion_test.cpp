#include <gmock/gmock.h>

#include "measure/bench.h"
#include "measure/stability.h"

namespace gnomon {
namespace {

double degrees_between(const dvec3& a, const dvec3& b) {
    return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

TEST(Bench, TheCameraWalksAndTurnsEachFrame) {
    const Frame start{.lights = {Light{}}};
    const Frame next = moved(start, BenchMotion::camera, 1);
    EXPECT_NEAR(glm::distance(next.viewpoint.eye, start.viewpoint.eye), 0.025, 1e-12);
    EXPECT_NEAR(degrees_between(next.viewpoint.forward, start.viewpoint.forward), 0.3, 1e-9);
    EXPECT_EQ(next.lights, start.lights);
}

TEST(Bench, TheSunTurnsByTheFullAngleEvenOverhead) {
    for (const dvec3 direction : {dvec3(0, -2, 0), dvec3(5, -7, 3)}) {
        const Frame start{.lights = {{.type = LightType::point}, {.direction = direction}}};
        const Frame later = moved(start, BenchMotion::sun, 3);
        EXPECT_NEAR(degrees_between(later.lights[1].direction, direction), 0.03, 1e-9);
        EXPECT_EQ(later.viewpoint, start.viewpoint);
        EXPECT_FALSE(later.mask_is_stale);
    }
}

TEST(Bench, OneSlowFrameMovesTheMeanButNotTheMedian) {
    const Timing timing = timing_of({2, 94, 1, 3});
    EXPECT_EQ(timing.median, 2.5);
    EXPECT_EQ(timing.mean, 25);
}

TEST(HandOver, OnlyJudgedPixelsOfTheFadeBandCount) {
    Truth truth{Image<float>({5, 1}), Image<uint8_t>({5, 1}, 1), Image<std::optional<SeenPoint>>({5, 1})};
    truth.surfaces.pixels = {SeenPoint{.depth = 7}, SeenPoint{.depth = 8.5F}, SeenPoint{.depth = 9},
                             SeenPoint{.depth = 9.5F}, SeenPoint{.depth = 11}};
    truth.judged.at(2, 0) = 0;
    Image<vec4> realtime({5, 1}, vec4(1));
    realtime.at(1, 0) = vec4(0.25F);
    realtime.at(3, 0) = vec4(0);
    const Image<vec4> mask({5, 1}, vec4(0));
    EXPECT_EQ(hand_over_gap(realtime, mask, truth, {.max_distance = 10, .fade = 0.2}), 0.125);
    EXPECT_EQ(hand_over_gap(realtime, mask, truth, {.max_distance = 100, .fade = 0.2}), std::nullopt);
}

}  // namespace
}  // namespace gnomon
