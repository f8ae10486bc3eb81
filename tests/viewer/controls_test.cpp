#include <gmock/gmock.h>

#include "scene/scene.h"
#include "scene/viewpoint.h"
#include "settings/settings_table.h"
#include "settings/shadow_layout.h"
#include "viewer/camera_control.h"
#include "viewer/messages.h"
#include "viewer/picture/diagnosis.h"
#include "viewer/picture/dynamic_resolution.h"
#include "viewer/platform/input_queue.h"
#include "viewer/settings/presets.h"

namespace gnomon::viewer {
namespace {

const Camera level{.position = {0, 0, 10}, .target = {0, 0, 0}};

TEST(CameraControl, TurningOrthographicKeepsTheTargetsSize) {
    Camera camera{.position = {0, 0, 300}, .target = {0, 0, 0}, .fov = 90};
    const std::vector<Setting> settings = settings_of(camera);
    const auto initial = [&](std::string_view key) {
        return std::get<OptionalNumber>(std::ranges::find(settings, key, &Setting::key)->field).initial;
    };
    EXPECT_NEAR(initial("ortho_height"), 600, 1e-9);
    EXPECT_LT(initial("near"), 300);
    EXPECT_GT(initial("far"), 300);
}

TEST(CameraControl, OrbitSwingsRoundTheTarget) {
    Camera camera = level;
    orbit(camera, {90, 0});
    EXPECT_LT(glm::distance(camera.position, dvec3(-10, 0, 0)), 1e-9);
    orbit(camera, {0, 30});
    EXPECT_NEAR(camera.position.y, 5, 1e-9);
    EXPECT_EQ(camera.target, level.target);
}

TEST(CameraControl, LookingStopsShortOfThePoleAndCanLeaveIt) {
    Camera camera = level;
    look(camera, {0, 500});
    EXPECT_LT(camera.target.z, camera.position.z);
    EXPECT_NEAR(camera.target.y, -10, 0.01);

    Camera overhead{.position = {0, 10, 0}, .target = {0, 0, 0}};
    orbit(overhead, {0, -60});
    EXPECT_NEAR(overhead.position.y, 5, 1e-9);
}

TEST(CameraControl, PanKeepsTheTargetUnderTheMouse) {
    for (const std::optional<double> height : {std::optional<double>(), std::optional(7.0)}) {
        Camera camera = level;
        camera.ortho_height = height;
        pan(camera, {0.25, 0.1});
        const dvec3 place = viewpoint_of(camera, Scene{}, {1, 1}).project(level.target);
        EXPECT_NEAR(place.x, 0.5, 1e-9);
        EXPECT_NEAR(place.y, -0.2, 1e-9);
    }
}

TEST(CameraControl, ZoomNeverReachesTheTarget) {
    Camera camera = level;
    zoom(camera, 1e4);
    EXPECT_GT(camera.position.z, 0);
    zoom(camera, -50);
    EXPECT_GT(camera.position.z, 1e-3);
}

TEST(CameraControl, SunAnglesGoBothWays) {
    const dvec2 angles = sun_angles({-1, -1, 0});  // From +X, half way up.
    EXPECT_NEAR(angles.x, 90, 1e-9);
    EXPECT_NEAR(angles.y, 45, 1e-9);
    EXPECT_LT(glm::distance(sun_angles(light_direction({-130, 12})), dvec2(-130, 12)), 1e-9);
}

TEST(InputQueue, AClickWithinOneFrameKeepsItsPlace) {
    InputQueue queue;
    queue.push(MouseMove{{1, 1}});
    queue.push(MouseMove{{5, 5}});
    queue.push(MouseButton{0, true});
    queue.push(MouseButton{0, false});
    queue.push(MouseMove{{9, 9}});
    for (const bool down : {false, true, false}) {
        const Input& input = queue.next_frame();
        EXPECT_EQ(input.buttons[0], down);
        EXPECT_EQ(input.mouse, vec2(5, 5));
    }
    EXPECT_EQ(queue.next_frame().mouse, vec2(9, 9));
    EXPECT_TRUE(queue.empty());
}

TEST(InputQueue, EveryKeystrokeIsSeenOnce) {
    InputQueue queue;
    for (int stroke = 0; stroke < 3; ++stroke) {
        queue.push(Key{'A', 'A', true});
        queue.push(Character{U'a'});
        queue.push(Key{'A', 'A', false});
    }
    int presses = 0;
    std::u32string typed;
    for (int frame = 0; frame < 20; ++frame) {
        const Input& input = queue.next_frame();
        presses += input.pressed ? 1 : 0;
        typed += input.text;
    }
    EXPECT_EQ(presses, 3);
    EXPECT_TRUE(typed == U"aaa");
}

TEST(DynamicResolution, OnlyASlowRendererInMotionDrawsSmall) {
    EXPECT_EQ(DynamicResolution(0.01).divisor(true, true, 0), 1);
    DynamicResolution slow(0.5);
    EXPECT_EQ(slow.divisor(true, false, 0), 1);
    EXPECT_EQ(slow.divisor(true, true, 5), 3);
    EXPECT_EQ(slow.divisor(false, true, 5.1), 3);
    EXPECT_EQ(slow.divisor(false, true, 6), 1);
}

TEST(Presets, OneMatchesAtATimeAndTheDefaultsAreOne) {
    SceneDescription description;
    const auto matching = [&] {
        return std::ranges::count_if(presets(), [&](const Preset& preset) { return matches(preset, description); });
    };
    EXPECT_EQ(matching(), 1);
    for (const Preset& preset : presets()) {
        apply(preset, description);
        EXPECT_EQ(matching(), 1);
    }
}

TEST(Presets, HighIsTheDefaultsAndOnlyTheLayoutsOwnKeysCount) {
    const Preset& high = presets()[2];
    SceneDescription description;
    apply(presets().front(), description);
    EXPECT_LT(description.shadow.detail, ShadowSettings{}.detail);
    apply(high, description);
    EXPECT_EQ(description.shadow, ShadowSettings{});

    description.shadow.resolution = 64;
    EXPECT_TRUE(matches(high, description));
    description.shadow.layout = ShadowLayout::cascades;
    EXPECT_FALSE(matches(high, description));
}

TEST(Panel, HidesTheKeysThatTheManualGivesToTheOtherLayout) {
    ShadowSettings pages{.layout = ShadowLayout::pages};
    for (const Setting& setting : settings_of(pages)) {
        EXPECT_EQ(layout_uses_key(pages, setting.key), !setting.help.starts_with("Cascades:")) << setting.key;
        EXPECT_EQ(layout_uses_key(with_other_layout(pages), setting.key), !setting.help.starts_with("Pages:"))
            << setting.key;
    }
}

TEST(Messages, AnErrorStaysUntilItsTopicHasNews) {
    Messages messages;
    messages.error("scene", "broken");
    for (int count = 0; count < 9; ++count) messages.note(std::to_string(count), "done");
    messages.age(1000);
    ASSERT_EQ(messages.shown().size(), 1U);
    EXPECT_EQ(messages.shown()[0].text, "broken");
    messages.note("scene", "mended");
    messages.age(1000);
    EXPECT_TRUE(messages.shown().empty());
}

Diagnosis::Kind kind_of(std::vector<Inspection::Sample> samples, float visibility) {
    const Inspection point{.texel_size = 0.02F,
                           .metres_per_depth = 10,
                           .depth = 0.5F,
                           .biased_depth = 0.499F,
                           .visibility = visibility,
                           .samples = std::move(samples)};
    return diagnose(point, technique_named("msm")).kind;
}

TEST(Diagnosis, NamesTheCause) {
    using enum Diagnosis::Kind;
    EXPECT_EQ(kind_of({{0.5F, 1}}, 1), lit);
    EXPECT_EQ(kind_of({{0.1F, 1}}, 0), shadowed);
    EXPECT_EQ(kind_of({{0.1F, 0.4F}, {0.5F, 0.6F}}, 0.6F), penumbra);
    EXPECT_EQ(kind_of({{0.1F, 0.4F}, {0.5F, 0.6F}}, 0.3F), too_dark);
    EXPECT_EQ(kind_of({{0.49F, 1}}, 0.3F), contact_leak);
    EXPECT_EQ(kind_of({{-0.9F, 0.5F}, {0.4F, 0.5F}}, 0.3F), layered_leak);
    EXPECT_EQ(kind_of({{0.497F, 0.3F}, {0.501F, 0.7F}}, 0.7F), acne);
}

TEST(Diagnosis, AdvisesWhatShortensTheLayoutsDepthRange) {
    Inspection point{
        .metres_per_depth = 10, .depth = 0.5F, .biased_depth = 0.5F, .visibility = 0.3F, .samples = {{0.49F, 1}}};
    const auto reason = [&] { return diagnose(point, technique_named("msm")).reason; };
    EXPECT_THAT(reason(), testing::HasSubstr("raise detail"));
    point.cascade = 0;
    EXPECT_THAT(reason(), testing::HasSubstr("maximum distance"));
}

TEST(Diagnosis, GivesOnlyALowerBoundForACasterInFrontOfThePage) {
    Inspection point{.metres_per_depth = 2, .depth = 0.5F, .biased_depth = 0.5F, .visibility = 0, .samples = {{-1, 1}}};
    const auto reason = [&] { return diagnose(point, technique_named("msm")).reason; };
    EXPECT_THAT(reason(), testing::HasSubstr("closest at least 3 m"));
    point.samples = {{-0.5F, 1}};
    EXPECT_THAT(reason(), testing::HasSubstr("closest 2 m"));
}

}  // namespace
}  // namespace gnomon::viewer
