#include <gmock/gmock.h>

#include "../small_scene.h"
#include "core/error.h"
#include "core/image_io.h"
#include "desktop.h"
#include "settings/scene_file.h"
#include "settings/techniques.h"
#include "support/scene_files.h"

namespace gnomon::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// The window is 800 x 600, in the screen's corner. The layout does not depend on the font.
constexpr Region panel{{0, 30}, {120, 400}};
constexpr Region upper_picture{{345, 100}, {455, 300}};  // Clear of the captions and the messages.
constexpr ivec2 shadow_place{572, 283};
constexpr int slider_left = 132;
constexpr int slider_right = 306;
constexpr int reset_x = 321;
constexpr int bleed_y = 202;
constexpr int distance_y = 258;

struct Viewer : testing::Test {
    TempFolder folder;
    Path scene = write_small_scene(folder);
    Desktop desktop{folder};
    int captures = 0;

    void launch(const std::string& options = "") {
        desktop.launch("yard.toml --size 800x600 --gl-debug " + options);
        ASSERT_TRUE(desktop.logs("Baked in")) << desktop.log();
        desktop.xdotool("mousemove 700 20");
    }

    void TearDown() override {
        if (desktop.exit_status()) return;
        desktop.xdotool("key Escape key ctrl+q");
        if (desktop.logs("has unsaved edits")) desktop.xdotool("key d");
        ASSERT_TRUE(eventually([&] { return desktop.exit_status().has_value(); }));
        EXPECT_EQ(desktop.exit_status(), 0) << desktop.log();
        EXPECT_THAT(desktop.log(), Not(HasSubstr("warning:")));  // OpenGL's debug errors are among them.
    }

    struct Capture {
        Image<Rgba8> picture;
        SceneDescription settings;
    };

    Capture capture() {
        const std::string name = fmt::format("gnomon-yard-{:03}.png", ++captures);
        desktop.xdotool("key F12");
        if (!desktop.logs(name)) fail("no capture: {}", desktop.log());
        return {decode_image(read_file(folder / name), name), read_scene_file(folder / (name + ".toml"))};
    }

    /// The region once all earlier input has had its final effect. The capture's message marks the place in the log
    /// where that input has been read, and "Idle" follows once the full-resolution picture is on screen.
    Image<Rgba8> settled(const Region& region) {
        capture();
        if (!desktop.logs("Idle")) fail("never idle: {}", desktop.log());
        return desktop.screenshot(region);
    }

    /// One write to one file, so that the viewer reloads exactly once.
    void append_to_scene(const std::string& text) const { folder.write("yard.toml", read_file(scene) + text); }

    bool changes_from(const Image<Rgba8>& before, const Region& region, double share = 0.02) const {
        return eventually([&] { return changed_fraction(before, desktop.screenshot(region)) > share; });
    }
    bool returns_to(const Image<Rgba8>& before, const Region& region) const {
        return eventually([&] { return changed_fraction(before, desktop.screenshot(region)) < 0.002; });
    }
};

TEST_F(Viewer, ASliderChangesThePictureAndItsResetRestoresIt) {
    launch("--set shadowmask.mode=off");
    const Capture before = capture();
    const Image<Rgba8> screen = settled(upper_picture);
    desktop.drag({slider_right - 30, distance_y}, {slider_left - 5, distance_y});
    EXPECT_TRUE(changes_from(screen, upper_picture));
    const Capture after = capture();
    EXPECT_EQ(after.settings.shadow.max_distance, 1);
    EXPECT_GT(changed_fraction(before.picture, after.picture), 0.01);

    desktop.click({reset_x, distance_y});
    EXPECT_EQ(capture().picture, before.picture);

    desktop.click({200, bleed_y}, 3);
    desktop.xdotool("type 0.375");
    desktop.xdotool("key Return mousemove 700 20 click 1");
    EXPECT_EQ(capture().settings.shadow.bleed, 0.375);
}

TEST_F(Viewer, AHeldSliderMarksThePictureButNotACapture) {
    launch("--set shadow.max_distance=1000");
    const Image<Rgba8> plain = settled(upper_picture);
    desktop.xdotool(fmt::format("mousemove {} {} mousedown 1", slider_left + 58, distance_y));  // About 10 m.
    EXPECT_TRUE(changes_from(plain, upper_picture, 0.1));
    const Capture held = capture();
    desktop.xdotool("mouseup 1 mousemove 700 20");
    EXPECT_EQ(capture().picture, held.picture);
    EXPECT_LT(changed_fraction(plain, settled(upper_picture)), 0.02);
}

TEST_F(Viewer, ACaptureWaitsForItsBakeAndIsReproducedByItsSideFile) {
    launch();
    desktop.drag({600, 300}, {660, 310});
    desktop.xdotool("keydown ctrl mousedown 1 mousemove 700 320 mouseup 1 keyup ctrl");
    const Capture shot = capture();
    const SceneDescription original = read_scene_file(scene);
    EXPECT_NE(shot.settings.cameras[0].position, original.cameras[0].position);
    EXPECT_GT(std::abs(shot.settings.lights[0].direction.z), 0.05);

    std::filesystem::remove_all(folder / "cache");
    ASSERT_EQ(desktop.run_without_display("render gnomon-yard-001.png.toml -o again.png"), 0) << desktop.log();
    EXPECT_EQ(decode_image(read_file(folder / "again.png"), "again.png"), shot.picture);
}

TEST_F(Viewer, DraggingTheSunTurnsItsPathAndSavingKeepsTheCommentsInIt) {
    std::string text = read_file(scene);
    folder.write("yard.toml", text.insert(text.find("[[camera]]"), R"(path = [
    {time = 0, direction = [1, -1, 0]},  # morning
    {time = 4, direction = [-1, -1, 0]},  # evening
]
)"));
    launch();
    desktop.xdotool("mousemove 600 300 keydown ctrl mousedown 1 mousemove 700 300 mouseup 1 keyup ctrl key ctrl+s");
    ASSERT_TRUE(desktop.logs("Saved")) << desktop.log();
    const std::vector<PathKey> path = read_scene_file(scene).lights.at(0).path;
    ASSERT_EQ(path.size(), 2);
    const dvec3 morning = path[0].direction.value_or(dvec3(0));
    EXPECT_GT(morning.z, 0.1);
    EXPECT_EQ(morning.y, -0.7071);
    EXPECT_EQ(path[1].direction, morning * dvec3(-1, 1, -1));
    EXPECT_THAT(read_file(scene), testing::AllOf(HasSubstr("]},  # morning\n"), HasSubstr("]},  # evening\n")));
}

TEST_F(Viewer, KeysHideThePanelAndMoveTheCamera) {
    launch();
    const Image<Rgba8> with_panel = settled(panel);
    desktop.xdotool("key F1");
    EXPECT_TRUE(changes_from(with_panel, panel, 0.5));
    desktop.xdotool("key F1");
    EXPECT_TRUE(returns_to(with_panel, panel));

    const Image<Rgba8> plain = settled(upper_picture);
    desktop.xdotool("key question");
    EXPECT_TRUE(changes_from(plain, upper_picture, 0.5));
    desktop.xdotool("key Escape key f");
    EXPECT_GT(glm::length(capture().settings.cameras[0].position), 12);
    desktop.xdotool("key c key e");
    const Camera flown = capture().settings.cameras[0];
    EXPECT_EQ(flown.name, "side");
    EXPECT_GT(flown.position.y, 3);
}

TEST_F(Viewer, ReloadsAChangedSceneAndKeepsItWhenItBreaks) {
    launch();
    const Capture before = capture();
    append_to_scene("[render]\nexposure = -3\n");
    ASSERT_TRUE(desktop.logs("Reloaded yard.toml"));
    const Capture darker = capture();
    EXPECT_GT(changed_fraction(before.picture, darker.picture), 0.5);

    folder.write("yard.toml", "format = 1\n[shadow]\nfade = = 1\n");
    ASSERT_TRUE(desktop.logs("yard.toml:3"));
    EXPECT_EQ(capture().picture, darker.picture);
}

TEST_F(Viewer, GoesBackToTheLastSettingsWhenMemoryRunsOut) {
    write_small_scene(folder, "cascades = 2\nresolution = 128\n");
    launch();
    const Image<Rgba8> screen = settled(upper_picture);
    const Capture before = capture();
    desktop.limit_memory(400'000'000);  // One cascade of 8192 texels takes 537 MB.
    std::string text = read_file(scene);
    const std::string small = "resolution = 128";
    folder.write("yard.toml", text.replace(text.find(small), small.size(), "resolution = 8192"));
    ASSERT_TRUE(desktop.logs("out of memory")) << desktop.log();
    ASSERT_TRUE(desktop.logs("Went back to the last settings that worked")) << desktop.log();

    const Capture after = capture();
    EXPECT_EQ(after.settings.shadow.resolution, 128);
    EXPECT_EQ(after.picture, before.picture);
    EXPECT_TRUE(returns_to(screen, upper_picture));
}

TEST_F(Viewer, AShaderErrorNamesItsLineAndKeepsTheLastGoodShader) {
    std::filesystem::copy(source_folder() / "shaders", folder / "shaders", std::filesystem::copy_options::recursive);
    launch("--shaders shaders");
    const Capture before = capture();
    const std::string good = read_file(folder / "shaders/forward/forward.frag");
    folder.write("shaders/forward/forward.frag", good + "nonsense here\n");
    ASSERT_TRUE(desktop.logs(fmt::format("forward.frag:{}", std::ranges::count(good, '\n') + 1))) << desktop.log();
    EXPECT_EQ(capture().picture, before.picture);

    const Image<Rgba8> screen = settled(upper_picture);
    folder.write("shaders/forward/forward.frag", good.substr(0, good.rfind('}')) + "result.g = 0.0;\n}\n");
    ASSERT_TRUE(desktop.logs("Reloaded the shaders")) << desktop.log();
    EXPECT_TRUE(changes_from(screen, upper_picture, 0.5));
}

TEST_F(Viewer, SurvivesResizingHidingAndLargerText) {
    launch();
    const Image<Rgba8> before = settled(upper_picture);
    const Region outside{{810, 100}, {80, 300}};
    const Image<Rgba8> empty = desktop.screenshot(outside);
    const std::string window = "search --name Gnomon ";
    desktop.xdotool(window + "windowsize 900 700");
    EXPECT_TRUE(changes_from(empty, outside, 0.9));
    desktop.xdotool(window + "windowsize 20 20 mousemove 5 5");
    capture();
    desktop.xdotool(window + "windowunmap --sync windowsize 800 600 windowmap --sync mousemove 700 20");
    EXPECT_TRUE(returns_to(before, upper_picture));

    desktop.xdotool("key ctrl+equal");
    EXPECT_TRUE(changes_from(before, upper_picture, 0.1));
    desktop.xdotool("key ctrl+minus");
    EXPECT_TRUE(returns_to(before, upper_picture));
}

TEST_F(Viewer, TheDividerWipesBetweenTwoSides) {
    launch("--set shadow.max_distance=1");  // So that the shadow is the mask's alone.
    const Region shadow{shadow_place - ivec2(30, 10), {15, 20}};
    const Image<Rgba8> dark = settled(shadow);
    desktop.xdotool("key x");
    settled(shadow);  // The right side's list must be in its place before the click.
    desktop.click({700, 26});
    desktop.click({700, 72});  // "no shadowmask"
    EXPECT_LT(changed_fraction(dark, settled(shadow)), 0.01);
    desktop.drag({572, 400}, {400, 400});
    EXPECT_TRUE(changes_from(dark, shadow, 0.9));
}

TEST_F(Viewer, TheSplitScreenOffersTheOtherLayoutAndKey8ItsView) {
    // Cascades of 16 texels blur the shadow far past its edge.
    launch("--view realtime --set shadow.layout=pages --set shadow.resolution=16");
    const Region right_half{{580, 245}, {120, 85}};
    desktop.xdotool("key x");
    const Image<Rgba8> pages = settled(right_half);
    desktop.click({700, 26});
    desktop.click({700, 94});  // "with cascades"
    EXPECT_GT(changed_fraction(pages, settled(right_half)), 0.05);

    desktop.xdotool("key 8");
    const SceneDescription settings = capture().settings;
    EXPECT_EQ(settings.capture.view, View::pages);
    EXPECT_EQ(settings.shadow.layout, ShadowLayout::pages);
}

TEST_F(Viewer, HoldingAKeyShowsTheTruth) {
    launch("--view visibility --set shadow.max_distance=1 --set shadowmask.mode=off");
    const Region shadow{shadow_place - 10, ivec2(20)};
    const Image<Rgba8> unshadowed = settled(shadow);
    desktop.xdotool("keydown t");
    EXPECT_TRUE(returns_to(Image<Rgba8>(shadow.size, {0, 0, 0, 255}), shadow));
    desktop.xdotool("keyup t");
    EXPECT_TRUE(returns_to(unshadowed, shadow));

    desktop.xdotool("key 7");  // The error view, in which missing shadow is red.
    EXPECT_TRUE(eventually([&] {
        const Rgba8 pixel = desktop.screenshot(shadow).at(10, 10);
        return pixel.r > 2 * pixel.b && pixel.r > 128;
    }));
    const Rgba8 captured = capture().picture.at(400, 300);
    EXPECT_GT(captured.r, 2 * captured.b);
}

TEST_F(Viewer, TheInspectorPlotsAClickedPointAndTheOtherToolsOpen) {
    launch();
    const Image<Rgba8> plain = settled(upper_picture);
    const auto plotted_pixels = [&] {
        return std::ranges::count(desktop.screenshot({{345, 0}, {455, 560}}).pixels, Rgba8(245, 176, 65, 255));
    };
    desktop.xdotool("key i");
    desktop.click(shadow_place);
    EXPECT_TRUE(eventually([&] { return plotted_pixels() > 100; }));

    for (const std::string tool : {"key v", "key p", "key g", "key z mousemove 600 250"}) {
        desktop.xdotool("key Escape");
        EXPECT_TRUE(returns_to(plain, upper_picture)) << tool;
        desktop.xdotool(tool);
        EXPECT_TRUE(changes_from(plain, upper_picture)) << tool;
    }
}

TEST_F(Viewer, TuningMendsBadBiases) {
    launch("--set shadow.bleed=0.9 --set shadow.normal_bias=8");
    desktop.xdotool("key u");
    ASSERT_TRUE(desktop.logs("Tuned")) << desktop.log();
    EXPECT_LT(capture().settings.shadow.normal_bias.value_or(8), 4);
}

TEST_F(Viewer, ATechniqueFileGetsItsSliderAndReloads) {
    const std::string text = read_file(source_folder() / "examples/techniques/esm.glsl");
    folder.write("esm.glsl", text);
    launch("--set shadow.technique=esm.glsl");
    constexpr int exponent_y = bleed_y + 28;
    desktop.drag({slider_right - 20, exponent_y}, {slider_left - 20, exponent_y});
    EXPECT_NEAR(capture().settings.shadow.parameters.at("exponent"), 1, 1e-3);

    folder.write("esm.glsl", "oops;\n" + text);
    EXPECT_TRUE(desktop.logs("esm.glsl:1: ")) << desktop.log();
}

TEST_F(Viewer, PlaysSavesOpensAndCopies) {
    write_small_scene(folder,
                      "[[model]]\nfile = 'yard.obj'\nscale = 0.1\nposition = [0, 1, 0]\ndynamic = true\n"
                      "spin = [0, 1, 0]\n");
    launch();
    desktop.xdotool("key space");
    ASSERT_TRUE(eventually([&] { return capture().settings.capture.time > 0; }));
    desktop.xdotool("key space");
    const double paused_at = capture().settings.capture.time;
    EXPECT_GT(paused_at, 0);
    EXPECT_EQ(capture().settings.capture.time, paused_at);
    desktop.drag({420, 583}, {300, 583});
    EXPECT_EQ(capture().settings.capture.time, 0);

    desktop.xdotool("key 2 key ctrl+c");
    EXPECT_TRUE(desktop.logs("gnomon render"));
    desktop.xdotool("key ctrl+shift+c");
    EXPECT_TRUE(desktop.logs("as C++"));
    desktop.xdotool("key ctrl+shift+s type 'my copy'");
    desktop.xdotool("key Return");
    ASSERT_TRUE(desktop.logs("my copy.toml")) << desktop.log();
    EXPECT_EQ(read_scene_file(folder / "my copy.toml").capture.view, View::visibility);
    desktop.xdotool("key ctrl+o type yard.obj");
    desktop.xdotool("key Return");
    EXPECT_TRUE(desktop.logs("Opened yard.obj")) << desktop.log();
}

TEST_F(Viewer, AShotIsSetUpSavedAndReopenedWithTheSamePixels) {
    if (!Desktop::can_drop()) GTEST_SKIP() << "built without Xlib's headers";
    write_small_scene(folder, "normal_bias = 8  # far too much\n");
    folder.write("crate.obj", box_obj(dvec3(1)));
    folder.write("post.obj", box_obj({0.3, 1.5, 0.3}));
    launch();
    desktop.xdotool("key F1");  // The picture then fills the window.
    const auto drop = [&](const std::string& name, ivec2 place) {
        desktop.drop(name, place);
        return desktop.logs("Added " + name) && desktop.logs("Idle");
    };
    ASSERT_TRUE(drop("crate.obj", {200, 380})) << desktop.log();
    EXPECT_TRUE(desktop.has_window_titled("^yard.toml[*] - Gnomon"));
    desktop.drag({260, 380}, {320, 380});  // Its X arrow.
    ASSERT_TRUE(drop("post.obj", {380, 420})) << desktop.log();
    desktop.xdotool("key ctrl+l");
    desktop.drag({400, 146}, {400, 116});  // The lamp's Y arrow.

    desktop.click({250, 365});  // The crate.
    desktop.xdotool("key Delete");
    EXPECT_EQ(capture().settings.models.at(1).name, "post");
    desktop.xdotool("key ctrl+z key b");
    desktop.drag({100, 300}, {160, 300});
    desktop.xdotool("key b key F1 key u");
    ASSERT_TRUE(desktop.logs("Tuned")) << desktop.log();
    desktop.xdotool("key ctrl+s");
    const Capture before = capture();
    EXPECT_TRUE(eventually([&] { return desktop.has_window_titled("^yard.toml - Gnomon"); }));
    desktop.xdotool("key ctrl+q");
    ASSERT_TRUE(eventually([&] { return desktop.exit_status().has_value(); }));
    EXPECT_THAT(desktop.log(), Not(HasSubstr("warning:")));

    const SceneDescription saved = read_scene_file(scene);
    ASSERT_EQ(saved.models.size(), 3);
    EXPECT_NEAR(saved.models[1].position.x, -1.98, 0.03);  // 140 pixels left of the middle, at a depth of 7.35 m.
    EXPECT_GT(saved.lights.at(1).position.y, 2.3);
    ASSERT_EQ(saved.cameras.size(), 4);
    EXPECT_NE(saved.cameras[2].position, saved.cameras[3].position);
    EXPECT_LT(saved.shadow.normal_bias.value_or(8), 4);
    EXPECT_THAT(read_file(scene), HasSubstr("  # far too much\n"));

    std::filesystem::remove_all(folder / "cache");
    launch();
    desktop.xdotool("key c key c key c");
    EXPECT_EQ(capture().picture, before.picture);
}

TEST_F(Viewer, ASliderDragIsOneStepAndQuittingAsksAboutIt) {
    launch();
    desktop.xdotool(
        fmt::format("mousemove 150 {0} mousedown 1 mousemove 200 {0} mousemove 250 {0} mouseup 1", bleed_y));
    desktop.xdotool("key ctrl+z");
    EXPECT_EQ(capture().settings.shadow.bleed, biases_of(read_scene_file(scene).shadow).bleed);
    desktop.xdotool("key ctrl+shift+z key ctrl+q");
    ASSERT_TRUE(desktop.logs("has unsaved edits")) << desktop.log();
    desktop.xdotool("key Return");
    ASSERT_TRUE(eventually([&] { return desktop.exit_status().has_value(); }));
    EXPECT_GT(read_scene_file(scene).shadow.bleed.value_or(0), 0.5);
}

TEST_F(Viewer, SweepsOnASecondContextWithThePixelsOfACapture) {
    launch("--set capture.size=[160,120] --set shadow.bleed=0.6");
    desktop.drag({600, 300}, {660, 310});
    const Capture shot = capture();
    desktop.xdotool("key F4 key Return");  // It offers four values of the bleed, up to 0.6.
    ASSERT_TRUE(desktop.logs("Wrote 4 pictures")) << desktop.log();
    int equal_pictures = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "gnomon-yard-001-sweep")) {
        if (entry.path().extension() == ".png") equal_pictures += decode_image(read_file(entry), "") == shot.picture;
    }
    EXPECT_GE(equal_pictures, 1);
}

TEST(NoDisplay, IsOneClearLine) {
    const TempFolder folder;
    write_small_scene(folder);
    const Desktop desktop(folder);
    EXPECT_EQ(desktop.run_without_display("yard.toml"), 1);
    EXPECT_THAT(desktop.log(), testing::MatchesRegex("gnomon: error: there is no display[^\n]*gnomon render[^\n]*\n"));
}

}  // namespace
}  // namespace gnomon::test
