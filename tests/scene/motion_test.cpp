#include "scene/motion/motion.h"

#include "io/loading.h"

namespace gnomon::test {
namespace {

TEST(Paths, PassThroughTheirKeysAndLoop) {
    const Camera camera{.target = {1, 2, 3}, .path = {{0, dvec3(0)}, {4, dvec3(8, 0, 0)}}};
    EXPECT_THAT(camera_at(camera, 1).position, is_at(2, 0, 0));
    EXPECT_THAT(camera_at(camera, 4).position, is_at(8, 0, 0));
    EXPECT_THAT(camera_at(camera, 9).position, is_at(2, 0, 0));
    EXPECT_THAT(camera_at(camera, -1).position, is_at(6, 0, 0));
    EXPECT_THAT(camera_at(camera, 1).target, is_at(1, 2, 3));
}

TEST(Paths, AClosedOneHasNoCornerAnywhere) {
    const Camera camera{.path = {{0, dvec3(0)}, {1, dvec3(3, 0, 0)}, {3, dvec3(0, 2, 5)}, {4, dvec3(0)}}};
    const auto at = [&](double time) { return camera_at(camera, time).position; };
    for (const double time : {1.0, 3.0, 4.0}) {
        EXPECT_LT(glm::length(at(time + 1e-4) - 2.0 * at(time) + at(time - 1e-4)), 1e-6) << time;
    }
}

TEST(Paths, KeyColourIntensityAndFieldOfViewWithoutOvershooting) {
    const Light lamp{.type = LightType::point,
                     .path = {{.time = 0, .color = dvec3(1, 0, 0), .intensity = 100},
                              {.time = 1, .intensity = 0.1},
                              {.time = 4, .color = dvec3(0, 0, 1), .intensity = 0}}};
    EXPECT_THAT(lights_at({lamp}, 2).at(0).color, is_at(0.5, 0, 0.5));
    EXPECT_EQ(lights_at({lamp}, 1).at(0).intensity, 0.1);
    EXPECT_EQ(lights_at({lamp}, 2).at(0).intensity, 0);
    EXPECT_DOUBLE_EQ(camera_at({.path = {{.time = 0, .fov = 20}, {.time = 2, .fov = 60}}}, 1).fov, 40);
}

TEST(Paths, ASunThatHasSetGivesNoLight) {
    Light sun{.path = {{.time = 0, .direction = dvec3(1, -1, 0)}, {.time = 2, .direction = dvec3(1, 1, 0)}}};
    EXPECT_EQ(lights_at({sun}, 0.5).at(0).intensity, sun.intensity);
    EXPECT_EQ(lights_at({sun}, 1.001).at(0).intensity, 0);
    sun.path.front().direction = dvec3(0, 1, 0);
    EXPECT_EQ(lights_at({sun}, 1).at(0).intensity, sun.intensity) << "it is meant to shine from below";
}

TEST(Paths, ADirectionNeverPassesThroughZero) {
    const Light light{.path = {{.time = 0, .direction = dvec3(5, 0, 0)}, {.time = 2, .direction = dvec3(-1, 0, 0)}}};
    EXPECT_GT(glm::length(lights_at({light}, 1).at(0).direction), 0.5);
}

}  // namespace
}  // namespace gnomon::test
