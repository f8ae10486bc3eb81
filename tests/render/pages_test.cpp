#include <gmock/gmock.h>

#include <numbers>

#include "gl/work.h"
#include "stage.h"

namespace gnomon {
namespace {

class Pages : public test::Stage {
public:
    Pages() { description.shadow.layout = ShadowLayout::pages; }

    /// The pixels between light and shade along the middle row.
    static int edge_width(const Image<vec4>& picture) {
        int pixels = 0;
        for (int x = 0; x < picture.width; ++x) pixels += std::abs(picture.at(x, picture.height / 2).r - 0.5) < 0.4;
        return pixels;
    }

    /// A ball of few faces with smooth normals.
    ModelPlacement& add_ball(dvec3 position) {
        constexpr int segments = 10;
        constexpr int rings = 6;
        std::string obj;
        for (int i = 0; i < segments * (rings + 1); ++i) {
            const dvec2 angles =
                std::numbers::pi * dvec2(ivec2(i % segments, i / segments)) * dvec2(2.0 / segments, 1.0 / rings);
            obj += fmt::format("v {0} {1} {2}\nvn {0} {1} {2}\n", std::sin(angles.y) * std::cos(angles.x),
                               std::cos(angles.y), std::sin(angles.y) * std::sin(angles.x));
        }
        for (int i = 0; i < segments * rings; ++i) {
            const int next = i - i % segments + (i + 1) % segments;
            obj += fmt::format("f {0}//{0} {1}//{1} {2}//{2} {3}//{3}\n", i + 1, next + 1, next + segments + 1,
                               i + segments + 1);
        }
        return description.models.emplace_back(
            ModelPlacement{.file = folder.write("ball.obj", obj), .position = position});
    }
};

TEST_F(Pages, AnEdgeIsAboutAPixelWideThroughAnyLens) {
    add_plate({-5, 1, 0}, 10);
    description.shadow.max_distance = 200;
    for (const Camera& lens : {Camera{.position = {0, 0.5, 2}, .fov = 70}, Camera{.position = {0, 3, 100}, .fov = 0.2},
                               Camera{.position = {0, 3, 100}, .ortho_height = 0.1}}) {
        camera() = lens;
        const Frame now = frame();
        const Image<vec4> picture = draw(now);
        EXPECT_LE(edge_width(picture), 3) << lens.fov;
        EXPECT_LT(picture.at(92, 64).r, 0.02) << lens.fov;
        EXPECT_GT(picture.at(99, 64).r, 0.98) << lens.fov;
    }
}

TEST_F(Pages, NoBorderShowsInOpenLightOrInShade) {
    description.capture.size = {400, 260};
    description.render.samples = 4;
    description.shadow.max_distance = 100;
    for (const double height : {1.0, 0.15}) {
        sun().direction = {0.8, -height, 0.6};
        for (const vec4& pixel : draw(frame()).pixels) ASSERT_GT(pixel.r, 0.98) << height;
    }
    sun().direction = {0.3, -1, 0.2};
    add_plate({0, 5, 0}, 80);
    camera().target = {0, -3, 0};
    for (const vec4& pixel : draw(frame()).pixels) ASSERT_LT(pixel.r, 0.02);
}

TEST_F(Pages, LayersOfCastersLeakNoLight) {
    description.capture.size = {384, 256};
    add_plate({0, 0.3, 0}, 4);
    for (const double height : {2.5, 6.0, 15.0})
        add_plate({-5, height, 0}, 10);  // Their edges coincide over the origin.
    camera() = {.position = {0, 0.15, 1.5}, .fov = 30};
    const Frame now = frame();
    const Image<vec4> picture = draw(now);
    for (int i = -20; i <= 20; ++i) EXPECT_LT(at(picture, now, {0.001 * i, 0, 0}).r, 0.01) << i;
}

TEST_F(Pages, EdgesStandStillWhenTheCameraTurns) {
    add_box({0, 1, 0}, {1, 2, 1});
    sun().direction = {0.5, -0.7, 0.3};
    description.shadow.max_distance = 100;
    Frame now = frame();
    const Image<vec4> before = draw(now);
    camera().target.x += 1;
    now.cascade_viewpoint = frame().viewpoint;
    EXPECT_EQ(test::largest_difference(draw(now), before), 0);
}

TEST_F(Pages, PastTheBudgetThePictureIsDrawnInPartsAndStaysTheSame) {
    description.capture.size = {640, 360};
    sun().direction = {0.5, -0.7, 0.3};
    for (int i = -12; i <= 12; ++i) add_box({0.5 * i, 0.5, -2}, {0.1, 0.1, 16});
    add_plate({1, 1.2, 2}, 1.5, "Kd 1 1 1\nd 0.5").dynamic = true;
    // Both budgets draw pages in views of one size. In others, a few samples on the casters' edges would round
    // otherwise.
    description.shadow.memory_mb = 80;
    const Image<vec4> whole = draw(frame(View::shaded));
    EXPECT_THAT(renderer.take_warnings(), testing::IsEmpty());
    const size_t unlimited = renderer.shadow_bytes();

    description.shadow.memory_mb = 21;
    ASSERT_GT(unlimited, 21e6);
    for (const char* turn : {"first", "again"}) {
        // A page that is all dark within one part is not drawn there, so a few samples lose the technique's leak.
        const Image<vec4> parts = draw(frame(View::shaded));
        EXPECT_LE(test::count_differing(parts, whole, 1e-3), 5) << turn;
        EXPECT_LT(test::largest_difference(parts, whole), 0.02) << turn;
        EXPECT_LE(renderer.shadow_bytes(), 21e6) << turn;
    }
    EXPECT_THAT(renderer.take_warnings(), testing::ElementsAre(testing::HasSubstr("drawn in parts")));
}

TEST_F(Pages, AWideFilterShadesALargePictureInSeveralSubmissions) {
    choose("pcf");
    description.shadow.blur = 31;
    add_plate({0, 6, 0}, 40);  // A part that was left out would show the background, which is lit.
    camera() = {.position = {0, 5, 0}, .up = {0, 0, -1}, .ortho_height = 4};
    const auto calls_at = [&](int side) {
        description.capture.size = ivec2(side);
        draw(frame());
        gl::work() = {};
        const Image<vec4> picture = draw(frame());
        EXPECT_LT(std::ranges::max(picture.pixels, {}, [](const vec4& pixel) { return pixel.r; }).r, 0.01F) << side;
        return gl::work().draw_calls;
    };
    EXPECT_EQ(calls_at(768), 2 * calls_at(64));
}

TEST_F(Pages, ASlitInARoofLightsTheFloor) {
    description.capture.size = {960, 540};
    // The slit is 4 cm wide, which is about five pixels, and runs along an axis of the light's texels.
    for (const double x : {-20.02, 20.02}) add_plate({x, 8, 0}, 40);
    Frame now = frame();
    const Image<vec4> picture = draw(now);
    for (const double z : {0.0, 1.0, 2.0, 3.0}) {
        EXPECT_GT(at(picture, now, {0, 0, z}).r, 0.7) << z;
        for (const double x : {-1.5, -0.1, 0.1, 1.5}) EXPECT_LT(at(picture, now, {x, 0, z}).r, 0.01) << x << " " << z;
    }
    camera().position.x += 0.7;
    now = frame();
    EXPECT_EQ(test::largest_difference(draw(now), draw_fresh(now)), 0);
    description.models.pop_back();
    EXPECT_GT(draw_at(View::visibility, {1.5, 0, 0}).r, 0.99);
}

TEST_F(Pages, ATiltedPaneReceivesShadowsAndNeedsFewPages) {
    description.capture.size = {384, 256};
    description.sky.intensity = 0;
    description.models[0].position.y = -30;  // Past the maximum distance, so that only the pane needs pages.
    add_plate({0, 0, 0}, 4, "Kd 1 1 1\nd 0.99").rotation = {35, 0, 35};
    add_plate({0, 8, 0}, 1);
    const Frame now = frame(View::shaded);
    const Image<vec4> picture = draw(now);
    EXPECT_LT(at(picture, now, {0, 0, 0}).r, 0.02);
    for (const double x : {-1.2, 1.2})
        EXPECT_GT(at(picture, now, {x, x * std::tan(glm::radians(35.0)), 0}).r, 0.4) << x;
    int pages = 0;
    for (const MapOutline& level : renderer.map_outlines()) pages += level.pages;
    EXPECT_LT(pages, 150);
}

TEST_F(Pages, TheTerminatorFollowsTheSmoothNormals) {
    description.capture.size = {256, 256};
    camera() = {.position = {0, 2, 5}, .target = {0, 2, 0}, .fov = 26};
    sun().direction = {1, -0.35, -0.1};
    add_ball({0, 2, 0});
    for (const bool dynamic : {false, true}) {
        description.models.back().dynamic = dynamic;
        const Frame now = frame();
        const Image<vec4> picture = draw(now);
        for (int i = 0; i < 400; ++i) {
            const dvec2 place = dvec2(ivec2(i % 20, i / 20)) / 19.0 * 1.2 - 0.6;
            const dvec3 normal(place, std::sqrt(1 - glm::dot(place, place)));
            const double cosine = -glm::dot(normal, glm::normalize(sun().direction));
            if (std::abs(cosine) > 0.1)
                ASSERT_NEAR(at(picture, now, dvec3(0, 2, 0) + 0.95 * normal).r, cosine > 0, 0.15) << i;
        }
    }
}

TEST_F(Pages, WildNormalsOnALargeWallAskForNoCoarserLevels) {
    description.capture.size = {256, 256};
    camera() = {.position = {0, 8, 5}, .target = {0, 8, 0}, .fov = 26};
    sun().direction = {0, -1, -0.05};
    const auto coarsest_level_with = [&](double lean) {
        description.models.clear();
        std::string obj;
        for (const dvec2 corner : {dvec2(-1, -1), dvec2(1, -1), dvec2(1, 1), dvec2(-1, 1)}) {
            obj += fmt::format("v {} {} 0\nvn {} {} 1\n", 8 * corner.x, 8 + 8 * corner.y, lean * corner.x,
                               lean * corner.y);
        }
        add_model(obj + "f 1//1 2//2 3//3 4//4\n", "Kd 0.5 0.5 0.5").name = std::to_string(lean);
        draw(frame());
        const std::vector<MapOutline> fine_to_coarse = renderer.map_outlines();
        return fine_to_coarse.at(fine_to_coarse.size() - 1).level;
    };
    const int flat = coarsest_level_with(0);
    EXPECT_EQ(coarsest_level_with(1), flat);
}

TEST_F(Pages, ABakeThatSplitsTrianglesLeavesTheTerminatorAlone) {
    description.capture.size = {256, 256};
    description.shadow.max_distance = 200;
    description.bake.max_atlas_size = 64;  // The ball's faces are too large for a page of the lightmap.
    description.bake.texels_per_metre = 8;
    description.models.clear();
    camera() = {.position = {0, 0, 100}, .fov = 26};
    sun().direction = {1, -0.35, -0.1};
    add_ball({0, 0, 0}).scale = dvec3(20);
    const Image<vec4> whole = draw(frame(View::realtime));
    bake();
    ASSERT_TRUE(baked->layout->meshes.front().cut);
    const Image<vec4> split = draw(frame(View::realtime));
    int differing = 0;
    for (size_t i = 0; i < whole.pixels.size(); ++i) differing += std::abs(whole.pixels[i].r - split.pixels[i].r) > 0.5;
    EXPECT_LT(differing, 100);
}

TEST_F(Pages, ATinyPictureNeedsFewPages) {
    description.capture.size = {32, 24};
    draw(frame());
    EXPECT_THAT(renderer.take_warnings(), testing::IsEmpty());
    EXPECT_LT(renderer.shadow_bytes(), 25e6);
}

TEST_F(Pages, ThoseUnderADynamicCasterThatStandsStillAreKept) {
    add_plate({0, 2, 0}, 2).dynamic = true;
    ModelPlacement& out_of_view = add_plate({18, 1, 18}, 1);
    out_of_view.dynamic = true;
    out_of_view.spin = {0, 40, 0};
    draw(frame());
    description.capture.time = 0.5;
    draw(frame());  // With the pages that the first frame has forecast.
    description.capture.time = 1;
    gl::work() = {};
    const Image<vec4> later = draw(frame());
    EXPECT_EQ(gl::work().shadow_texels, 0);
    EXPECT_EQ(test::largest_difference(later, draw_fresh(frame())), 0);
}

TEST_F(Pages, DynamicCastersKeepTheirShadowsOutToTheDynamicDistance) {
    description.capture.size = {384, 256};
    description.shadow.max_distance = 5;
    add_plate({-2, 2.5, -1}, 2);
    for (const double z : {2.5, -1.0, -14.0}) add_plate({1.5, 2.5, z}, z < -5 ? 5 : 1.5).dynamic = true;
    bake();
    EXPECT_LT(draw_at(View::visibility, {1.5, 0, -14}).r, 0.03) << "by default, at any distance";
    description.shadow.dynamic_distance = 0;
    EXPECT_GT(draw_at(View::visibility, {1.5, 0, -1}).r, 0.98);
    description.shadow.dynamic_distance = 15;
    for (const char* technique : {"msm", "pcf", "msm-soft"}) {
        description.shadow.technique = technique;
        const Frame now = frame();
        const Image<vec4> picture = draw(now);
        for (const double z : {2.9, 2.5, 2.1, -1.0}) EXPECT_LT(at(picture, now, {1.5, 0, z}).r, 0.03) << technique << z;
        EXPECT_LT(at(picture, now, {-2, 0, -1}).r, 0.05) << "the mask still counts";
        EXPECT_GT(at(picture, now, {0, 0, -4}).r, 0.98);
        EXPECT_GT(at(picture, now, {1.5, 0, -14}).r, 0.98);
    }
}

}  // namespace
}  // namespace gnomon
