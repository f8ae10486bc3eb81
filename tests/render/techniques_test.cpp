#include "core/image_io.h"
#include "stage.h"

namespace gnomon {
namespace {

class EachTechnique : public test::Stage, public testing::WithParamInterface<std::string> {
public:
    EachTechnique() { choose(GetParam()); }

    /// Over a square metre of floor.
    static float mean_round(const Image<vec4>& picture, const Frame& frame, const dvec3& point) {
        float sum = 0;
        for (int i = 0; i < 400; ++i)
            sum += at(picture, frame, point + dvec3(ivec3(i % 20 - 10, 0, i / 20 - 10)) / 20.0).r;
        return sum / 400;
    }
};

TEST_P(EachTechnique, CastsAShadowWhereGeometrySaysAndNowhereElse) {
    sun().direction = {1, -1, 0};
    add_plate({-3, 3, 0}, 2);
    add_plate({-62, 60, 3}, 1);  // Far outside any map's depth range.
    add_plate({-1, 3, 3}, 1).cast_shadows = false;
    const Frame now = frame();
    const Image<vec4> picture = draw(now);
    for (const double x : {-0.85, 0.0, 0.85}) EXPECT_LT(at(picture, now, {x, 0, 0}).r, 0.02) << x;
    for (const double x : {-3.0, -1.2, 1.2, 3.0}) EXPECT_GT(at(picture, now, {x, 0, 0}).r, 0.98) << x;
    EXPECT_LT(at(picture, now, {-2, 0, 3}).r, 0.3);
    EXPECT_GT(at(picture, now, {2, 0, 3}).r, 0.98);

    const vec3 shaded = dvec3(0) - now.scene->origin;
    const std::optional<Inspection> inspection = renderer.inspect(shaded, {0, 1, 0});
    ASSERT_TRUE(inspection);
    EXPECT_LT(inspection->visibility, 0.02);
    EXPECT_LT(inspection->samples.back().depth, inspection->biased_depth);
    EXPECT_GT(inspection->bound.back().y, 0.9);
}

TEST_P(EachTechnique, LeavesASlopeFreeOfAcne) {
    for (const double height : {1.0, 0.25}) {
        sun().direction = {0.8, -height, 0.6};
        for (const vec4& pixel : draw(frame()).pixels) ASSERT_GT(pixel.r, 0.95) << height;
    }
}

TEST_P(EachTechnique, PanesAndCutOutsStopTheirShare) {
    Image<Rgba8> half({2, 1}, Rgba8(255));
    half.at(0, 0) = Rgba8(0);
    folder.write("half.png", encode_png(half, Channels::grey));
    add_plate({0, 3, 2}, 1.6, "Kd 1 1 1\nmap_d half.png");
    add_plate({-2, 3, 0}, 2, "Kd 1 1 1\nd 0.5");
    add_plate({2, 3, 0}, 2, "Kd 1 1 1\nd 0.5");
    add_plate({2, 4, 0}, 2, "Kd 1 1 1\nd 0.5").dynamic = true;
    description.capture.size = {384, 256};
    const Frame now = frame();
    const Image<vec4> picture = draw(now);
    EXPECT_GT(at(picture, now, {-0.4, 0, 2}).r, 0.98);
    EXPECT_LT(at(picture, now, {0.4, 0, 2}).r, 0.02);
    // Bleed reduction darkens partial shadows, and two moments cannot hold three depths.
    const Biases biases = biases_of(description.shadow);
    const double tolerance = GetParam().starts_with("msm") ? 0.04 : 0.08;
    EXPECT_NEAR(mean_round(picture, now, {-2, 0, 0}), 1 - 0.5 / (1 - biases.bleed), tolerance);
    if (!description.shadow.technique->name.ends_with("vsm"))
        EXPECT_NEAR(mean_round(picture, now, {2, 0, 0}), 0.25, tolerance);
}

INSTANTIATE_TEST_SUITE_P(All, EachTechnique, testing::ValuesIn(test::technique_choices()), test::choice_name);

class SoftTechnique : public EachTechnique {};

TEST_P(SoftTechnique, PenumbraIsAsWideAsTheSunsDiscMakesIt) {
    description.capture.size = {1024, 16};
    camera() = {.position = {0, 0.5, 3}, .target = {0, 0, 0}, .fov = 0.5};
    sun().size = 3;
    add_plate({-5, 0, 0}, 10);
    for (const double height : {1.5, 5.0, 15.0}) {
        description.models.back().position.y = height;
        const Frame now = frame();
        const Image<vec4> picture = draw(now);
        int pixels = 0;
        for (int x = 0; x < picture.width; ++x) pixels += picture.at(x, 8).r > 0.1 && picture.at(x, 8).r < 0.9 ? 1 : 0;
        const double width = pixels * 2 * now.viewpoint.half_size.x * glm::length(camera().position) / picture.width;
        // An edge uncovers a tenth of a disc at 0.687 radii from its centre.
        const double analytic = 2 * 0.687 * height * std::tan(glm::radians(1.5));
        EXPECT_NEAR(width / analytic, 1, 0.15) << height;
    }
}

TEST_P(SoftTechnique, APostKeepsItsShadowInsideATowersPenumbra) {
    description.capture.size = {384, 256};
    camera() = {.position = {0, 0.8, 2.5}, .fov = 30};
    sun().size = 2;
    add_plate({-10, 40, 0}, 20);
    add_plate({0, 0.3, 0}, 0.6);
    const Frame now = frame();
    const Image<vec4> picture = draw(now);
    for (const double x : {-0.2, 0.0, 0.2}) EXPECT_LT(at(picture, now, {x, 0, 0}).r, 0.05) << x;
    EXPECT_NEAR(at(picture, now, {0, 0, 0.6}).r, 0.5, 0.15);
}

TEST_P(SoftTechnique, ADistantCasterKeepsItsUmbraUnderASunOfAnySize) {
    description.capture.size = {512, 256};
    camera() = {.position = {0, 0.4, 0.5}, .fov = 30};
    add_plate({-10, 300, 0}, 20);
    for (const double size : {0.0, 0.002, 0.005, 0.01, 0.015, 0.03}) {
        sun().size = size;
        const Frame now = frame();
        const Image<vec4> picture = draw(now);
        const double clear = 0.02 + 1.5 * 300 * std::tan(glm::radians(size / 2));
        for (const double x : {clear, clear + 0.03, 0.25}) {
            EXPECT_LT(at(picture, now, {-x, 0, 0}).r, 0.03) << size << " at " << x;
            EXPECT_GT(at(picture, now, {x, 0, 0}).r, 0.97) << size << " at " << x;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(All, SoftTechnique, testing::Values("msm-soft", "pcss", "msm-soft@cascades", "pcss@cascades"),
                         test::choice_name);

using Panes = test::Stage;

// The pages' boxes end at several places under these panes, and no step may show there.
TEST_F(Panes, TwoThatMoveCastAnEvenShadow) {
    sun().direction = {1, -0.5, 0};
    add_plate({-0.6, 0.3, 0}, 8, "Kd 1 1 1\nd 0.5").dynamic = true;
    add_plate({-1.6, 0.8, 0}, 8, "Kd 1 1 1\nd 0.5").dynamic = true;
    camera() = {.position = {0, 0.1, 0}, .up = {0, 0, -1}, .ortho_height = 3};
    for (const vec4& pixel : draw(frame()).pixels) ASSERT_NEAR(pixel.r, 0.25, 0.06);
}

TEST_F(Panes, TheUpperOneAloneShadesTheLowerOne) {
    add_plate({0, 2, 0}, 8, "Kd 1 1 1\nd 0.95");
    add_plate({0, 2.5, 0}, 8, "Kd 1 1 1\nd 0.4");
    camera() = {.position = {0, 2.2, 0}, .up = {0, 0, -1}, .ortho_height = 3};
    for (const vec4& pixel : draw(frame()).pixels) ASSERT_NEAR(pixel.r, 0.6, 0.04);
}

TEST_F(Panes, TheLowestOfThreeDoesNotDarkenTheMiddleOne) {
    sun().direction = {1, -0.7, 0};
    add_plate({4, 1, 0}, 30, "Kd 1 1 1\nd 0.9");
    add_plate({0, 4, 0}, 8, "Kd 1 1 1\nd 0.9");
    add_plate({-4, 7, 0}, 30, "Kd 1 1 1\nd 0.4");
    camera() = {.position = {0, 4.2, 0}, .up = {0, 0, -1}, .ortho_height = 3};
    for (const vec4& pixel : draw(frame()).pixels) ASSERT_NEAR(pixel.r, 0.6, 0.08);
}

TEST_F(Panes, StopTheSameSharePastTheMaximumDistance) {
    add_plate({-2, 3, 0}, 3, "Kd 1 1 1\nd 0.5");
    add_plate({2, 3, 0}, 3, "Kd 1 1 1\nd 0.5");
    add_plate({2, 4, 0}, 3, "Kd 1 1 1\nd 0.5");
    description.shadow.max_distance = 2;
    bake();
    EXPECT_NEAR(draw_at(View::visibility, {-2, 0, 0}).r, 0.5, 0.04);
    EXPECT_NEAR(draw_at(View::visibility, {2, 0, 0}).r, 0.25, 0.04);
}

}  // namespace
}  // namespace gnomon
