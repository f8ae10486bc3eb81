// Shadows of the lights other than the sun.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "core/image_io.h"
#include "scene/light/lights.h"
#include "stage.h"

namespace gnomon {
namespace {

/// A point light 4 m above the middle of the floor, in place of the sun.
class LampStage : public test::Stage {
public:
    LampStage() {
        description.lights = {
            {.name = "lamp", .type = LightType::point, .position = {0, 4, 0}, .intensity = 20, .size = 0.01}};
        description.sky.color = dvec3(0);
        description.shadow.layout = ShadowLayout::pages;
    }

    Light& lamp() { return description.lights.front(); }

    void look_down(double height) { camera() = {.position = {0, 10, 0}, .up = {0, 0, -1}, .ortho_height = height}; }

    /// All that a frame sends to the rasteriser.
    GLuint triangles_in(const Frame& now) {
        GLuint query = 0;
        GLuint count = 0;
        glCreateQueries(GL_PRIMITIVES_GENERATED, 1, &query);
        glBeginQuery(GL_PRIMITIVES_GENERATED, query);
        renderer.draw(now);
        glEndQuery(GL_PRIMITIVES_GENERATED);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
        glDeleteQueries(1, &query);
        return count;
    }

    bool draws_shadows(const Frame& now) {
        renderer.timer().set_enabled(true);
        renderer.draw(now);
        return std::ranges::count(renderer.timer().collect(), "shadow depth", &gl::PassTime::name) > 0;
    }
};

std::vector<std::string> lamp_technique_names() {
    // Lamps have pages under either layout, but share their programs with the sun's look-up.
    std::vector<std::string> names{"msm@cascades", "msm-soft@cascades", "pcf@cascades", "esm"};
    for (const Technique& technique : techniques()) {
        if (technique.storage != MapStorage::none) names.push_back(technique.name);
    }
    return names;
}

class LampTechnique : public LampStage, public testing::WithParamInterface<std::string> {
public:
    LampTechnique() { choose(GetParam()); }
};

// Casters halfway to the lamp throw shadows of twice their size.
TEST_P(LampTechnique, CastersCutOutsPanesAndMoversStopTheirShare) {
    Image<Rgba8> half({2, 1}, Rgba8(255));
    half.at(0, 0) = Rgba8(0);
    folder.write("half.png", encode_png(half, Channels::grey));
    add_plate({0, 2, 0}, 0.8);
    add_plate({0, 2, 1.2}, 0.8, "Kd 1 1 1\nmap_d half.png");
    add_plate({-1.3, 2, 0}, 1, "Kd 1 1 1\nd 0.5");
    add_plate({1.3, 2, 0}, 0.8).dynamic = true;
    description.capture.size = {288, 192};
    const Frame now = frame();
    const Image<vec4> picture = draw(now);
    for (const double x : {-0.65, 0.65, 2.0, 3.2}) EXPECT_LT(at(picture, now, {x, 0, 0}).r, 0.02) << x;
    for (const double x : {-1.0, 1.0, 1.6, 3.6}) EXPECT_GT(at(picture, now, {x, 0, 0}).r, 0.98) << x;
    EXPECT_GT(at(picture, now, {-0.4, 0, 2.4}).r, 0.98);
    EXPECT_LT(at(picture, now, {0.4, 0, 2.4}).r, 0.02);
    float sum = 0;
    for (int i = 0; i < 400; ++i)
        sum += at(picture, now, dvec3(-2.6, 0, 0) + dvec3(ivec3(i % 20 - 10, 0, i / 20 - 10)) / 15.0).r;
    // An exponential map has no upper bound of 1 for each sample, so the depth bias amplifies the pane's lit half.
    const double tolerance = GetParam().starts_with("esm") ? 0.2 : 0.08;
    EXPECT_NEAR(sum / 400, 1 - 0.5 / (1 - biases_of(description.shadow).bleed), tolerance);

    for (const double x : {0.0, 2.6}) {  // Behind a static caster, and behind a dynamic one.
        const std::optional<Inspection> inspection = renderer.inspect(dvec3(x, 0, 0) - now.scene->origin, {0, 1, 0});
        ASSERT_TRUE(inspection);
        EXPECT_LT(inspection->visibility, 0.02);
        EXPECT_LT(inspection->samples.back().depth, inspection->biased_depth);
    }
}

TEST_P(LampTechnique, LeavesNoAcneAndNoSeamAtTheEdgesOfItsCube) {
    add_box({0, 10, -5}, {40, 20, 0.2});
    for (const double height : {2.0, 0.05}) {
        lamp().position = {0.3, height, 1};
        const Frame now = frame();
        const Image<vec4> picture = draw(now);
        // In the crease itself the filter covers both faces.
        const double crease = (1 - now.viewpoint.project(dvec3(0, 0, -4.9) - now.scene->origin).y) / 2 * picture.height;
        for (int y = 0; y < picture.height; ++y) {
            if (std::abs(y + 0.5 - crease) < 2) continue;
            for (int x = 0; x < picture.width; ++x)
                ASSERT_GT(picture.at(x, y).r, 0.85) << height << " " << x << " " << y;
        }
    }
}

TEST_P(LampTechnique, LightsNothingBehindAWallThatItNearlyTouches) {
    add_plate({0, 5, 0}, 40).rotation = {0, 0, 90};
    lamp().position = {-0.03, 1, 0};
    lamp().size = 0.05;  // Its sphere pokes through the wall.
    camera().position = {5, 2, 5};
    const Frame now = frame();
    const Image<vec4> picture = draw(now);
    for (const dvec3& point : {dvec3(0.2, 0, 0), dvec3(0.2, 0, -3), dvec3(1, 0, 1), dvec3(2, 0, 0), dvec3(0, 1, 0)})
        EXPECT_LT(at(picture, now, point).r, 0.02) << point.x << " " << point.z;
}

INSTANTIATE_TEST_SUITE_P(All, LampTechnique, testing::ValuesIn(lamp_technique_names()), test::choice_name);

TEST_F(LampStage, AShadowsEdgeRunsStraightOverTheEdgesOfTheCube) {
    lamp().position.y = 2;  // The floor passes from the cube's bottom face to its sides at x = -2 and 2.
    add_plate({0, 1, -9.75}, 20);
    camera() = {.position = {0, 0.9, 0.5}, .target = {0, 0, 0.5}, .up = {0, 0, -1}, .ortho_height = 0.5};
    description.capture.size = {512, 32};
    const Image<vec4> picture = draw(frame());
    for (int x = 0; x < picture.width; ++x) {
        float lit_pixels = 0;
        for (int y = 0; y < picture.height; ++y) lit_pixels += picture.at(x, y).r;
        ASSERT_NEAR(lit_pixels, 16, 0.6) << x;
    }
}

TEST_F(LampStage, SoftPenumbraIsAsWideAsItsSphereMakesIt) {
    lamp().size = 0.15;
    description.capture.size = {512, 8};
    camera() = {.position = {0, 0.5, 0}, .up = {0, 0, -1}, .ortho_height = 0.03};
    add_plate({-5, 0, 0}, 10);
    for (const char* technique : {"msm-soft", "pcss"}) {
        for (const double height : {1.0, 2.0, 3.0}) {
            description.shadow.technique = technique;
            description.models.back().position.y = height;
            const Image<vec4> picture = draw(frame());
            int pixels = 0;
            for (int x = 0; x < picture.width; ++x) pixels += std::abs(picture.at(x, 4).r - 0.5) < 0.4 ? 1 : 0;
            // An edge uncovers a tenth of a disc at 0.687 radii from its centre.
            const double analytic = 2 * 0.687 * lamp().size * height / (4 - height);
            EXPECT_NEAR(pixels * 0.03 / 8 / analytic, 1, 0.2) << technique << " " << height;
        }
    }
}

TEST_F(LampStage, ACeilingThatItTouchesLeavesItsPenumbraeAsWide) {
    description.shadow.technique = "msm-soft";
    lamp().size = 0.15;
    add_plate({-5, 2, 0}, 10);
    camera() = {.position = {0, 0.5, 0}, .up = {0, 0, -1}, .ortho_height = 1};
    const float in_the_open = draw_at(View::visibility, {-0.07, 0, 0}).r;
    EXPECT_GT(in_the_open, 0.1);
    add_plate({0, 4.05, 0}, 10);
    EXPECT_NEAR(draw_at(View::visibility, {-0.07, 0, 0}).r, in_the_open, 0.05);
}

TEST_F(LampStage, ASpotOfAnyAngleCastsShadowsWithinItsCone) {
    add_plate({1, 2, 0}, 0.6);
    lamp().type = LightType::spot;
    lamp().direction = {0, 1, 0};  // Away from the floor.
    for (const double angle : {180.0, 165.0}) {
        lamp().angle = angle;
        lamp().inner_angle = angle - 1;
        EXPECT_LT(draw_at(View::shaded, {2, 0, 0}).r, 0.002) << angle;
        EXPECT_NEAR(draw_at(View::shaded, {-2, 0, 0}).r, 0.5 / pi * 20 * 4 / std::pow(20, 1.5), 0.003) << angle;
    }
    EXPECT_EQ(draw_at(View::shaded, {-0.5, 0, 0}).r, 0);
}

TEST_F(LampStage, FadesToItsRangeAsGltfRecommends) {
    lamp().range = 5;
    EXPECT_NEAR(draw_at(View::shaded, {0, 0, 0}).r, 0.5 / pi * 20 / 16 * (1 - std::pow(0.8, 4)), 1e-3);
    EXPECT_EQ(draw_at(View::shaded, {3.2, 0, 0}).r, 0);
}

TEST_F(LampStage, ABulbInsideItsSphereCastsNoShadow) {
    add_box(lamp().position, dvec3(0.1));
    EXPECT_LT(draw_at(View::visibility, {0, 0, 0}).r, 0.02);
    lamp().size = 0.1;
    EXPECT_GT(draw_at(View::visibility, {0, 0, 0}).r, 0.98);
}

TEST_F(LampStage, EachLightHasItsOwnShadowAndMayGoWithout) {
    add_plate({0, 2, 0}, 1);
    lamp().color = {1, 0, 0};
    description.lights.push_back({.name = "sun", .direction = {1, -1, 0}, .color = {0, 1, 0}});
    description.lights.push_back({.name = "moon", .direction = {-1, -1, 0}, .color = {0, 0, 1}});
    const std::array shadows{dvec3(0, 0, 0), dvec3(2, 0, 0), dvec3(-2, 0, 0)};
    for (const ShadowLayout layout : {ShadowLayout::pages, ShadowLayout::cascades}) {
        description.shadow.layout = layout;
        for (int place = 0; place < 3; ++place) {
            const vec4 radiance = draw_at(View::shaded, shadows[place]);
            for (int light = 0; light < 3; ++light)
                EXPECT_EQ(radiance[light] < 0.005, light == place) << place << light;
        }
    }
    for (int light = 0; light < 3; ++light) {
        description.capture.light = description.lights[light].name;
        for (int place = 0; place < 3; ++place)
            EXPECT_NEAR(draw_at(View::visibility, shadows[place]).r, light == place ? 0 : 1, 0.02) << place << light;
        description.lights[light].cast_shadows = false;
        EXPECT_EQ(draw_at(View::visibility, shadows[light]).r, 1) << light;
    }
}

// Each mode is tried with the lamp's mask, and with the pages that stand in for a missing one.
TEST_F(LampStage, FollowsTheShadowmaskModes) {
    add_plate({-1, 2, 0}, 1);
    add_plate({1, 2, 0}, 1).dynamic = true;
    add_plate({-2, 0.1, 0.5}, 0.6).dynamic = true;
    struct Expected {
        MaskMode mode;
        double distance;
        float behind_static, behind_dynamic;
    };
    using enum MaskMode;
    description.shadow.dynamic_distance = 0;
    for (const bool has_bake : {false, true}) {
        if (has_bake) bake();
        for (const Expected& expected : {Expected{distance, 20, 0, 0},
                                         {distance, 2, 0, 1},
                                         {overlay, 20, 0, 0},
                                         {overlay, 2, 0, 1},
                                         {always, 20, 0, 0},
                                         {always, 2, 0, 1},
                                         {baked_only, 20, 0, 1},
                                         {off, 20, 0, 0},
                                         {off, 2, 1, 1}}) {
            SCOPED_TRACE(fmt::format("{} {} {}", has_bake, static_cast<int>(expected.mode), expected.distance));
            description.shadowmask.mode = expected.mode;
            description.shadow.max_distance = expected.distance;
            const Frame now = frame();
            const Image<vec4> picture = draw(now);
            EXPECT_NEAR(at(picture, now, {-2, 0, -0.3}).r, expected.behind_static, 0.05);
            EXPECT_NEAR(at(picture, now, {-2, 0.1, 0.5}).r, expected.behind_static, 0.05) << "on a dynamic model";
            EXPECT_NEAR(at(picture, now, {2, 0, 0}).r, expected.behind_dynamic, 0.05);
            EXPECT_NEAR(at(picture, now, {0, 0, 2}).r, 1, 0.05);
        }
    }
    description.shadowmask.mode = distance;
    description.shadow.dynamic_distance = std::nullopt;
    EXPECT_LT(draw_at(View::visibility, {2, 0, 0}).r, 0.05);
    description.shadow.dynamic_distance = 0;
    lamp().bake = LightBake::off;
    EXPECT_LT(draw_at(View::visibility, {2, 0, 0}).r, 0.05) << "a lamp that is not baked has no distance";
}

TEST_F(LampStage, IsDrawnAgainOnlyForWhatMovesInItsRange) {
    lamp().range = 7;
    add_plate({0, 2, 0}, 1).dynamic = true;  // It stands still.
    ModelPlacement& distant = add_plate({12, 1, 0}, 1);
    distant.dynamic = true;
    distant.spin = {0, 40, 0};
    EXPECT_TRUE(draws_shadows(frame(View::shaded)));
    description.capture.time = 1;
    lamp().color = {1, 0.5, 0.2};
    EXPECT_FALSE(draws_shadows(frame(View::shaded)));
    lamp().position.x = 0.1;
    EXPECT_TRUE(draws_shadows(frame(View::shaded)));
}

TEST_F(LampStage, DrawsOnlyTheMoverAgain) {
    ModelPlacement& mover = add_plate({0, 1, 0}, 1);
    mover.dynamic = true;
    mover.spin = {0, 40, 0};
    description.render.culling = Culling::frustum;
    camera() = {.position = {0, 2, 0}, .up = {0, 0, -1}, .ortho_height = 4};
    const auto triangles_for_a_step = [this](bool casts_shadows) {
        lamp().cast_shadows = casts_shadows;
        for (const double time : {1.0, 0.0}) {
            description.capture.time = time;
            renderer.draw(frame());
        }
        description.capture.time = 1;
        return triangles_in(frame());
    };
    const GLuint for_mover = triangles_for_a_step(true) - triangles_for_a_step(false);
    EXPECT_GT(for_mover, 0);
    for (int i = 0; i < 5; ++i) add_box({0.1 * i, 3, 0}, dvec3(0.05));
    EXPECT_EQ(triangles_for_a_step(true) - triangles_for_a_step(false), for_mover);
}

class Street : public LampStage {
public:
    Street() {
        description.lights.clear();
        for (int i = 0; i < 12; ++i) {
            const int row = i / 4;
            const dvec3 place(3 * (i % 4) - 4.5, 0, 2 - 3 * row);
            add_box(place + dvec3(0.7, 0.4, 0.5), {0.4, 0.8, 0.4});
            description.lights.push_back({.type = i % 3 == 0 ? LightType::spot : LightType::point,
                                          .position = place + dvec3(0, 1.5, 0),
                                          .direction = {0.3 * i - 2, -1, 0.2},
                                          .intensity = 2,
                                          .size = 0.05,
                                          .range = i == 3 || i == 4 ? 0.0 : 3.0,
                                          .angle = 20.0 + 15 * i});
        }
        add_plate({1, 0.6, 3}, 2, "Kd 1 1 1\nd 0.6");
    }
};

TEST_F(Street, CullingLosesNoLight) {
    description.render.samples = 1;  // The formula is for a pixel's centre, and more samples reach the boxes' edges.
    description.shadow.technique = "off";
    const Image<vec4> together = draw(frame(View::shaded));
    const Frame now = frame(View::shaded);
    // The floor's radiance by the formula, wherever no box or pane hides it.
    int compared = 0;
    for (int y = 0; y < together.height; ++y) {
        for (int x = 0; x < together.width; ++x) {
            const dvec2 place = (dvec2(x, together.height - 1 - y) + 0.5) / dvec2(together.size()) * 2.0 - 1.0;
            const dvec3 eye = now.viewpoint.eye + now.scene->origin;
            const dvec3 ray = now.viewpoint.point_at(place, 1) - now.viewpoint.eye;
            const dvec3 point = eye - ray * (eye.y / ray.y);
            if (ray.y >= 0 || point.z < -15 || std::abs(point.x) > 15) continue;
            double radiance = 0;
            for (const Light& light : description.lights) {
                const double distance = glm::distance(point, light.position);
                const dvec2 cone = cone_scale_and_offset(light);
                const double cosine = glm::dot(point - light.position, glm::normalize(light.direction)) / distance;
                radiance += 0.5 / pi * light.intensity * light.position.y / distance *
                            std::pow(std::clamp(cosine * cone.x + cone.y, 0.0, 1.0), 2) *
                            distance_falloff(static_cast<float>(distance), static_cast<float>(light.range));
            }
            const bool is_hidden = std::ranges::any_of(now.scene->static_instances, [&](const MeshInstance& solid) {
                const dvec3 first = (dvec3(solid.bounds.min) - 0.02 - now.viewpoint.eye) / ray;
                const dvec3 second = (dvec3(solid.bounds.max) + 0.02 - now.viewpoint.eye) / ray;
                const dvec3 enters = glm::min(first, second);
                const dvec3 leaves = glm::max(first, second);
                return solid.model > 0 &&
                       std::max({enters.x, enters.y, enters.z}) < std::min({leaves.x, leaves.y, leaves.z});
            });
            if (is_hidden) continue;
            ASSERT_NEAR(together.at(x, y).r, radiance, 2e-4 + 0.004 * radiance) << x << " " << y;
            ++compared;
        }
    }
    EXPECT_GT(compared, 8000);
}

TEST_F(Street, ACachedFrameEqualsAFreshOne) {
    description.lights.push_back({.name = "sun"});
    description.lights.push_back({.name = "moon", .direction = {-1, -1, 0}});
    ModelPlacement& mover = add_box({-1, 0.5, 1}, {1.5, 0.2, 0.2});
    mover.dynamic = true;
    mover.spin = {0, 40, 0};
    description.shadow.max_distance = 9;
    for (int step = 0; step < 6; ++step) {
        description.capture.time += 0.4;
        if (step % 2 == 1) camera().position += dvec3(0.4, 0.1, -0.5);
        if (step == 2) description.lights[1].position.x += 0.3;
        if (step == 3) description.lights.erase(description.lights.begin());
        if (step == 4) description.lights.back().direction.z = 0.4;
        const Frame now = frame(View::shaded);
        const Image<vec4> cached = draw(now);
        if (step < 2) continue;
        EXPECT_EQ(test::largest_difference(cached, draw_fresh(now)), 0) << step;
    }
}

TEST_F(Street, PastTheBudgetEveryLightKeepsItsShadowInFullDetail) {
    description.lights.push_back({.name = "sun"});
    description.shadow.memory_mb = 80;  // Both budgets draw pages in views of one size, which round alike.
    const Image<vec4> roomy = draw(frame(View::shaded));
    EXPECT_THAT(renderer.take_warnings(), testing::IsEmpty());

    description.shadow.memory_mb = 21;
    EXPECT_LT(test::largest_difference(draw(frame(View::shaded)), roomy), 1e-3);
    EXPECT_LE(renderer.shadow_bytes(), 21e6);
    EXPECT_THAT(renderer.take_warnings(), testing::ElementsAre(testing::HasSubstr("drawn in parts")));
}

TEST_F(LampStage, TheLightsViewCountsWhatReachesEachPixel) {
    add_plate({1, 2, 0}, 1);
    description.lights.push_back({.type = LightType::point, .position = {-2, 1, 0}, .range = 2});
    look_down(8);
    const vec4 none = draw_at(View::lights, {2.5, 0, 0});
    const vec4 one = draw_at(View::lights, {0, 0, 3});
    const vec4 two = draw_at(View::lights, {-2, 0, 0});
    EXPECT_LT(none.b, 0.3);
    EXPECT_GT(one.b, 0.6);
    EXPECT_GT(two.g, one.g + 0.2);

    const auto white_pixels = [this] {
        return std::ranges::count_if(draw(frame(View::lights)).pixels, [](const vec4& pixel) { return pixel.r > 0.9; });
    };
    EXPECT_EQ(white_pixels(), 0);
    description.lights.back().cast_shadows = false;
    EXPECT_NEAR(white_pixels(), pi * 3 * 16 * 16 / 8, 40);  // One row in eight of a disc, at 16 pixels a metre.
}

}  // namespace
}  // namespace gnomon
