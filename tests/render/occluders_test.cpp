// Dynamic models darken the baked light near them.
#include "stage.h"

namespace gnomon {
namespace {

class Occluders : public test::Stage {
protected:
    Occluders() {
        description.lights.clear();
        description.sky.color = dvec3(1);
        description.bake = {.texels_per_metre = 8};
        description.models.front().scale = dvec3(12);
    }

    ModelPlacement& add_black_mover(const dvec3& position, const dvec3& size) {
        ModelPlacement& mover = add_box(position, size);
        mover.dynamic = true;
        mover.parts = {{.name = "*", .color = dvec3(0)}};
        return mover;
    }

    /// The form factor of a square from under its middle (Howell's catalogue, B-3).
    static double under_square(double side, double height) {
        const double x = side / 2 / std::hypot(height, side / 2);
        return 4 / pi * x * std::atan(x);
    }
};

TEST_F(Occluders, ABoxOffScreenHidesItsFormFactorAtAnyTurn) {
    add_black_mover({0, 1.25, 0}, {2, 0.5, 2}).spin = {0, 30, 0};
    camera() = {.position = {0, 0.5, 1}, .target = {0, 0, 0}, .fov = 20};
    bake();
    for (const double time : {0.0, 1.0}) {
        description.capture.time = time;
        EXPECT_NEAR(draw_at(View::shaded, {0, 0, 0}).r, 0.5 * (1 - under_square(2, 1)), 0.015) << time;
    }
}

TEST_F(Occluders, ATableDarkensTheFloorAsItsBakedTwinDoes) {
    std::string table;
    const auto add_part = [&](const dvec3& middle, const dvec3& size) {
        for (int i = 0; i < 8; ++i) {
            const dvec3 corner = middle + size * (dvec3(i >> 2, i >> 1 & 1, i & 1) - 0.5);
            table += fmt::format("v {} {} {}\n", corner.x, corner.y, corner.z);
        }
        table += "f -8 -7 -5 -6\nf -4 -2 -1 -3\nf -8 -4 -3 -7\nf -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -3 -1 -5\n";
    };
    add_part({0, 0.85, 0}, {2, 0.1, 1.2});
    for (const int leg : {0, 1, 2, 3}) add_part({leg % 2 * 1.8 - 0.9, 0.4, (leg >> 1) - 0.5}, {0.1, 0.8, 0.1});
    add_model(table, "Kd 0.3 0.3 0.3").rotation = {0, 25, 0};
    camera() = {.position = {0, 0.7, 6}, .target = {0, 0, 0}};
    const auto along_floor = [&] {
        bake();
        const Frame now = frame(View::shaded);
        const Image<vec4> picture = draw(now);
        std::vector<float> values;
        for (const double x : {-3.0, -2.0, -1.4, -0.3, 0.0, 1.6, 2.5}) values.push_back(at(picture, now, {x, 0, 0}).r);
        return values;
    };
    const std::vector<float> truth = along_floor();
    description.models.back().dynamic = true;
    const std::vector<float> drawn = along_floor();
    for (size_t index = 0; index < truth.size(); ++index) EXPECT_NEAR(drawn[index], truth[index], 0.045) << index;
    EXPECT_LT(drawn[4], 0.7 * drawn[0]);
}

TEST_F(Occluders, NothingDarkensBehindAWallOrWithoutShadows) {
    add_box({0, 1.5, 0}, {0.2, 3, 10});
    camera() = {.position = {-3, 2, 0}, .target = {-0.3, 0, 0}};
    bake();
    const float plain = draw_at(View::shaded, {-0.3, 0, 0}).r;
    add_black_mover({0.7, 0.5, 0}, dvec3(1));
    add_black_mover({-0.7, 0.5, 1}, dvec3(1)).cast_shadows = false;
    bake();
    EXPECT_NEAR(draw_at(View::shaded, {-0.3, 0, 0}).r, plain, 0.002);
}

}  // namespace
}  // namespace gnomon
