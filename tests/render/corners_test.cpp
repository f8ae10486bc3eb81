// A filter's bias lets light through where a caster touches its receiver. The base finds such places.
#include "stage.h"

namespace gnomon {
namespace {

class Corners : public test::Stage, public testing::WithParamInterface<const char*> {
public:
    Corners() {
        description.capture.size = {320, 200};
        description.capture.light = GetParam();
        sun().direction = {0.2, -0.6, 0.8};
        description.lights.push_back({.name = "lamp", .type = LightType::point, .position = {-3, 9, -12}});
    }

    /// In pixels' worth.
    double light_in(View view) {
        double sum = 0;
        const Image<vec4> picture = draw(frame(view));
        for (const vec4& pixel : picture.pixels) sum += pixel.r;
        return sum;
    }
};

TEST_P(Corners, NoLineOfLightRunsAlongTheFootOfAThinWall) {
    add_box({0, 2, 0}, {12, 4, 0.002});
    camera() = {.position = {0.5, 2, 2}, .fov = 40};
    const double unmended = light_in(View::realtime);
    EXPECT_GT(unmended, 30);
    EXPECT_LT(light_in(View::visibility), 0.15 * unmended) << "even with no mask";
}

TEST_P(Corners, TheLitSideOfAWallStaysLit) {
    add_box({0, 2, 0}, {12, 4, 0.002});
    camera() = {.position = {0.5, 2, -2}, .fov = 40};
    EXPECT_EQ(light_in(View::visibility), light_in(View::realtime));
}

TEST_P(Corners, AGapUnderAWallStillShines) {
    add_box({0, 2.03, 0}, {12, 4, 0.002});  // About four pixels.
    camera() = {.position = {0.5, 2, 2}, .fov = 40};
    EXPECT_GT(light_in(View::visibility), 0.9 * light_in(View::realtime));
}

TEST_P(Corners, AMoverThatLeansOnAThinWallIsNotLitThroughIt) {
    add_box({0, 2, 0}, {12, 4, 0.002});
    add_box({0, 1, 0.5}, {6, 0.1, 1}).dynamic = true;
    camera() = {.position = {0.2, 2, 1}, .target = {0, 1, 0}, .fov = 40};
    const double unmended = light_in(View::realtime);
    EXPECT_GT(unmended, 30);
    EXPECT_LT(light_in(View::visibility), 0.15 * unmended);
}

TEST_P(Corners, NoLineOfLightRunsAlongTheFootOfAMovingWall) {
    add_box({0, 2, 0}, {12, 4, 0.002}).dynamic = true;
    camera() = {.position = {0.5, 2, 2}, .fov = 40};
    const double unmended = light_in(View::realtime);
    EXPECT_GT(unmended, 30);
    EXPECT_LT(light_in(View::visibility), 0.15 * unmended);
}

TEST_P(Corners, TheLitSideOfAMovingWallStaysLit) {
    add_box({0, 2, 0}, {12, 4, 0.002}).dynamic = true;
    camera() = {.position = {0.5, 2, -2}, .fov = 40};
    EXPECT_EQ(light_in(View::visibility), light_in(View::realtime));
}

TEST_P(Corners, AGapUnderAMovingWallStillShines) {
    add_box({0, 2.03, 0}, {12, 4, 0.002}).dynamic = true;
    camera() = {.position = {0.5, 2, 2}, .fov = 40};
    EXPECT_GT(light_in(View::visibility), 0.9 * light_in(View::realtime));
}

TEST_P(Corners, AMovingRoomIsDarkInItsCorners) {
    add_box({0, 3, 0}, {12, 4, 0.002}).dynamic = true;
    add_box({0, 1, 2}, {12, 0.002, 4}).dynamic = true;
    camera() = {.position = {0.5, 3, 2}, .target = {0, 1, 0}, .fov = 40};
    const double unmended = light_in(View::realtime);
    EXPECT_GT(unmended, 30);
    EXPECT_LT(light_in(View::visibility), 0.15 * unmended);
}

TEST_P(Corners, AFloorThatTheLightGrazesIsDarkUpToTheWall) {
    add_box({0, 2, 0}, {12, 4, 0.002});
    sun().direction = {0.2, -0.05, 0.8};
    description.lights.back().position = {-3, 0.6, -12};
    camera() = {.position = {0.5, 2, 2}, .fov = 40};
    const double unmended = light_in(View::realtime);
    EXPECT_GT(unmended, 30);
    EXPECT_LT(light_in(View::visibility), 0.15 * unmended);
}

TEST_P(Corners, AWallUnderAVeilLetsNoLineThrough) {
    add_box({0, 2, 0}, {12, 4, 0.002});
    add_plate({0, 4.5, 0}, 40, "Kd 0.5 0.5 0.5\nd 0.2");
    description.bake.texels_per_metre = 8;
    camera() = {.position = {0.5, 2, 2}, .fov = 40};
    bake();
    const double unmended = light_in(View::realtime);
    EXPECT_GT(unmended, 20);
    EXPECT_LT(light_in(View::visibility), 0.15 * unmended);
}

TEST_P(Corners, AFloorThatCastsNoShadowStaysLitUpToTheWall) {
    description.models.front().cast_shadows = false;
    add_box({0, 2, 0}, {12, 4, 0.002});
    camera() = {.position = {0.5, 2, -2}, .fov = 40};
    EXPECT_EQ(light_in(View::visibility), light_in(View::realtime));
    camera().position.z = 2;
    EXPECT_LT(light_in(View::visibility), 0.15 * light_in(View::realtime)) << "and dark behind it";
}

INSTANTIATE_TEST_SUITE_P(Lights, Corners, testing::Values("sun", "lamp"));

}  // namespace
}  // namespace gnomon
