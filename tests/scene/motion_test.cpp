#include "scene/motion.h"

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

TEST(Paths, ADirectionNeverPassesThroughZero) {
    const Light light{.path = {{.time = 0, .direction = dvec3(5, 0, 0)}, {.time = 2, .direction = dvec3(-1, 0, 0)}}};
    EXPECT_GT(glm::length(lights_at({light}, 1).at(0).direction), 0.5);
}

}  // namespace
}  // namespace gnomon::test
