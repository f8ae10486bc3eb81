#include <gmock/gmock.h>

#include <sstream>

#include "core/format.h"
#include "scene/light/lights.h"
#include "support/folders.h"
#include "workflow/first_picture/first_light.h"
#include "workflow/open_scene.h"

namespace gnomon {
namespace {

class FirstPictureOf : public testing::Test {
protected:
    void add_box(const dvec3& low, const dvec3& high) {
        for (int corner = 0; corner < 8; ++corner) {
            const dvec3 point = glm::mix(low, high, glm::bvec3(corner & 4, corner & 2, corner & 1));
            obj_ += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
        }
        obj_ += "f -8 -7 -5 -6\nf -4 -2 -1 -3\nf -8 -4 -3 -7\nf -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -3 -1 -5\n";
    }

    /// 24 x 12 m and 7 m high, with a slot of that width along its roof.
    void add_hall(double slot) {
        add_box({-12, -0.3, -6}, {12, 0, 6});
        for (const double side : {-1.0, 1.0}) {
            add_box({-12, 0, 6 * side - 0.2}, {12, 7, 6 * side + 0.2});
            add_box({12 * side - 0.2, 0, -6}, {12 * side + 0.2, 7, 6});
        }
        add_box({-12, 6.8, -6}, {12, 7, -slot / 2});
        add_box({-12, 6.8, slot / 2}, {12, 7, 6});
    }

    OpenScene open_model(const std::vector<std::string>& overrides = {}) const {
        return open_scene(folder_.write("model.obj", obj_), overrides);
    }

    std::string obj_;

private:
    test::TempFolder folder_;
};

TEST_F(FirstPictureOf, AnObjectStandsOnAGroundThatCanBeEditedOrLeftOut) {
    add_box({4, 2, -1}, {5, 4, 0});
    const OpenScene open = open_model();
    ASSERT_EQ(open.description.models.size(), 2);
    const ModelPlacement& ground = open.description.models[1];
    EXPECT_TRUE(ground.ground);
    EXPECT_LT(glm::distance(ground.position, dvec3(4.5, 2, -0.5)), 1e-3);
    EXPECT_LT(ground.position.y, 2);
    EXPECT_GT(open.scene->triangle_count, 12);
    EXPECT_EQ(without_grounds(open).scene->triangle_count, 12);
    EXPECT_EQ(open_model({"ground=false"}).scene->triangle_count, 12);
    EXPECT_NEAR(open_model({"model.ground.scale=40"}).scene->bounds.size().x, 40, 1e-3);
    EXPECT_THAT([&] { open_model({"ground=no"}); }, testing::ThrowsMessage<Error>(testing::HasSubstr("true or false")));
    EXPECT_THAT(open.hints, testing::IsEmpty());
}

TEST_F(FirstPictureOf, LandGetsNoGround) {
    obj_ = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nv 0 3 0\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n";
    EXPECT_EQ(open_model().description.models.size(), 1);
}

TEST_F(FirstPictureOf, ALevelOnASlabGetsNoGround) {
    add_box({-20, -1, -20}, {20, 0, 20});
    add_box({0, 0, 0}, {6, 9, 6});
    const OpenScene open = open_model();
    EXPECT_EQ(open.description.models.size(), 1);
    EXPECT_EQ(open.description.cameras.at(0).name, "overview");
}

TEST_F(FirstPictureOf, AnArenaInASolidBlockGetsNoGroundAndNoHint) {
    add_box({-40, 0, -40}, {40, 20, 40});
    for (const double side : {-36.0, 36.0}) {
        add_box({-40, 20, side - 4}, {40, 35, side + 4});
        add_box({side - 4, 20, -40}, {side + 4, 35, 40});
    }
    const OpenScene open = open_model();
    EXPECT_EQ(open.description.models.size(), 1);
    EXPECT_THAT(open.hints, testing::IsEmpty());
}

TEST_F(FirstPictureOf, ATreeGetsAGroundThoughItsLeavesFaceUp) {
    add_box({-0.2, 0, -0.2}, {0.2, 8, 0.2});
    obj_ += "v -3 4 -3\nv -3 4 3\nv 3 4 3\nv 3 4 -3\nf -4 -3 -2 -1\n";
    EXPECT_EQ(open_model().description.models.size(), 2);
}

TEST_F(FirstPictureOf, ABuildingOpensInsideWithASunThatReachesIn) {
    add_hall(4);
    for (const double scale : {1.0, 10.0, 100.0, 1000.0}) {
        const OpenScene open = open_model({fmt::format("model.0.scale={}", scale)});
        EXPECT_EQ(open.description.models.size(), 1);
        const Camera& camera = open.description.cameras.at(0);
        EXPECT_EQ(camera.name, "inside");
        EXPECT_NEAR(camera.position.y / scale, 1.7, 0.01);
        EXPECT_LT(std::abs(camera.position.x) / scale, 12);
        EXPECT_GT(std::abs(glm::normalize(camera.target - camera.position).x), 0.8) << "It looks along the hall.";
        EXPECT_LT(find_sun(open.description.lights)->direction.y, 0);
        EXPECT_EQ(open.description.cameras.at(1).name, "overview");
    }
}

TEST_F(FirstPictureOf, ADarkerHallGetsMoreExposureAndASealedOneIsSeenFromOutside) {
    add_hall(4);
    const double bright = open_model().description.render.exposure;
    obj_.clear();
    add_hall(0.5);
    EXPECT_GT(open_model().description.render.exposure, bright + 1.5);
    obj_.clear();
    add_hall(0);
    EXPECT_EQ(open_model().description.cameras.at(0).name, "overview");
}

TEST_F(FirstPictureOf, TheLightMeterFindsTheSunAmongAThousandLamps) {
    add_hall(4);
    OpenScene open = open_model();
    const SceneRays rays(*open.scene);
    const std::vector<SurfaceHit> floor = rays.column(open.scene->bounds, {0.5, 0.5});
    const std::vector<float> alone = sorted_luminances(rays, floor, open.description, open.scene->origin);
    ASSERT_FALSE(alone.empty());
    open.description.lights.resize(1001, {.type = LightType::point, .intensity = 0});
    EXPECT_EQ(sorted_luminances(rays, floor, open.description, open.scene->origin), alone);
}

TEST_F(FirstPictureOf, AChairInCentimetresWithZUpGetsTwoHintsThatMendIt) {
    add_box({-22, -25, 0}, {22, 25, 90});
    const std::vector<Hint> hints = open_model().hints;
    ASSERT_EQ(hints.size(), 2);
    const OpenScene mended = without_grounds(open_model({hints[0].assignment, hints[1].assignment}));
    EXPECT_THAT(mended.hints, testing::IsEmpty());
    EXPECT_NEAR(mended.scene->origin.y + mended.scene->bounds.min.y, 0, 1e-5);
    EXPECT_NEAR(mended.scene->bounds.size().y, 0.9, 1e-5);
}

TEST_F(FirstPictureOf, ALongLowRoomInMillimetresGetsItsHintAndEyeHeight) {
    add_box({0, -200, 0}, {10000, 0, 4000});
    add_box({0, 2600, 0}, {10000, 2800, 3000});
    for (const double side : {0.0, 1.0}) {
        add_box({0, 0, 3900 * side}, {10000, 2600, 3900 * side + 100});
        add_box({9900 * side, 0, 0}, {9900 * side + 100, 2600, 4000});
    }
    const OpenScene open = open_model();
    EXPECT_THAT(open.hints, testing::ElementsAre(testing::Field(&Hint::assignment, "model.0.scale=0.001")));
    EXPECT_NEAR(open.description.cameras.at(0).position.y, 1700, 10);
}

TEST_F(FirstPictureOf, AZUpHouseThatIsTurnedOnItsSiteGetsAHint) {
    add_box({-6, -4, -1.8}, {6, 4, 7});
    add_box({-2, -3, 7}, {3, 1, 10});
    std::string turned;
    std::istringstream lines(obj_);
    for (std::string line; std::getline(lines, line); turned += line + "\n") {
        dvec3 point;
        if (line[0] == 'v' && std::istringstream(line.substr(1)) >> point.x >> point.y >> point.z)
            line = fmt::format("v {} {} {}", 0.8 * point.x - 0.6 * point.y, 0.6 * point.x + 0.8 * point.y, point.z);
    }
    obj_ = turned;
    const std::vector<Hint> hints = open_model().hints;
    ASSERT_EQ(hints.size(), 1);
    EXPECT_THAT(open_model({hints[0].assignment}).hints, testing::IsEmpty());
}

TEST_F(FirstPictureOf, AFlatWithNoRoofIsSeenFromAboveAndWithoutAStrayFigure) {
    add_box({-3, -0.2, -2}, {3, 0, 2});
    for (const double side : {-1.0, 1.0}) {
        add_box({-3, 0, 2 * side - 0.1}, {3, 2.6, 2 * side + 0.1});
        add_box({3 * side - 0.1, 0, -2}, {3 * side + 0.1, 2.6, 2});
    }
    for (const vec2& place : grid_points({10, 7})) {
        const dvec3 foot(5 * place.x - 2.5, 0, 3.5 * place.y - 1.75);
        add_box(foot, foot + dvec3(0.25, 0.5, 0.25));
    }
    const Camera alone = open_model().description.cameras.back();
    EXPECT_LT(glm::normalize(alone.target - alone.position).y, -0.7);
    obj_ += "o figure\n";
    add_box({-12, 0, 0}, {-11.6, 1.8, 0.4});
    EXPECT_LT(glm::distance(open_model().description.cameras.back().position, alone.position), 0.5);
}

TEST_F(FirstPictureOf, AHouseIsSeenFromItsOpenSide) {
    add_box({-3, 0, 1.9}, {3, 6, 2});
    add_box({2.9, 0, -2}, {3, 6, 2});
    for (const double floor : {0.0, 3.0, 6.0}) add_box({-3, floor, -2}, {3, floor + 0.1, 2});
    for (const vec2& place : grid_points({8, 6})) {
        const dvec3 foot(5 * place.x - 2.5, place.y < 0.5 ? 0.1 : 3.1, 3 * std::fmod(2 * place.y, 1) - 1.8);
        add_box(foot, foot + dvec3(0.3, 0.8, 0.3));
    }
    const OpenScene open = open_model();
    const Camera& camera = open.description.cameras.back();
    EXPECT_LT(camera.position.z, -2);
    EXPECT_GT(find_sun(open.description.lights)->direction.z, 0) << "It shines in.";
}

TEST(LightMeter, CountsTheBouncesOfAWhiteRoom) {
    const test::TempFolder folder;
    folder.write("room.mtl", "newmtl wall\nKd 0.8 0.8 0.8\nKe 1 1 1\n");
    const OpenScene open = open_scene(folder.write("room.obj",
                                                   "mtllib room.mtl\nusemtl wall\nv 1 1 1\nv 1 -1 -1\nv -1 1 -1\nv -1 "
                                                   "-1 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"),
                                      std::vector<std::string>{"ground=false"});
    const SceneRays rays(*open.scene);
    const std::vector seen(64, rays.trace({-open.scene->origin, {0.1F, -1, 0.3F}}).value());
    const std::vector<float> light = sorted_luminances(rays, seen, open.description, open.scene->origin);
    EXPECT_EQ(open.description.bake.bounces, 12);
    EXPECT_NEAR(light.at(light.size() / 2), (1 - std::pow(0.8, 13)) / (1 - 0.8), 0.15);
}

}  // namespace
}  // namespace gnomon
