#include "settings/scene_text.h"

#include <gmock/gmock.h>

#include <functional>

#include "support/folders.h"

namespace gnomon {
namespace {

struct SceneText : testing::Test {
    test::TempFolder folder;
    Path model = folder.write("a.obj", "");
    Path file = folder / "scene.toml";

    std::string edited(const std::string& text, const std::function<void(SceneDescription&)>& change,
                       const ElementOrigins& origins = {}) const {
        SceneDescription wanted = read_scene_text(text, file);
        change(wanted);
        return edited_scene_text(text, file, wanted, origins);
    }
};

TEST_F(SceneText, OnlyTheEditedValuesChange) {
    const std::string text = R"(# My yard
[shadow]   # first, on purpose
fade   = 0.10  # was 0.5
blur = 3

# The hero.
[[model]]
name = """a
[not.a] table = 1"""
file = './a.obj'
position = [
    1, # east
    2, 3]
)";
    EXPECT_EQ(edited(text, [](SceneDescription&) {}), text);
    const auto change = [](SceneDescription& scene) {
        scene.shadow.fade = 0.25;
        scene.shadow.bleed = 0.5;
        scene.models[0].position.y = 7;
        scene.render.exposure = -1;
    };
    EXPECT_EQ(edited(text, change), R"(# My yard
[shadow]   # first, on purpose
fade   = 0.25  # was 0.5
blur = 3
bleed = 0.5

# The hero.
[[model]]
name = """a
[not.a] table = 1"""
file = './a.obj'
position = [
    1, # east
    7, 3]

[render]
exposure = -1
)");
}

TEST_F(SceneText, KeepsAByteOrderMarkLineEndsAndDottedKeys) {
    const auto change = [](SceneDescription& scene) {
        scene.shadow.blur = 7;
        scene.sky.intensity = 2;
    };
    EXPECT_EQ(
        edited("\xef\xbb\xbfshadow.\"fade\" = 0.1\r\nsky = { color = [1, 1, 1] } # white", change),
        "\xef\xbb\xbfshadow.\"fade\" = 0.1\r\nshadow.blur = 7\r\nsky = { color = [1, 1, 1], intensity = 2 } # white");
}

TEST_F(SceneText, AddsAndRemovesTablesWithTheirSubTables) {
    const std::string text = R"(format = 1

[[light]]
name = "old"
[[light.path]]
time = 0
direction = [0, -1, 0]

[[light]]
name = "kept"  # the sun

# Shadows.
[shadow]
blur = 3
)";
    const auto change = [](SceneDescription& scene) {
        scene.lights = {scene.lights[1], {.name = "new", .intensity = 5, .bake = LightBake::automatic}};
    };
    EXPECT_EQ(edited(text, change, {{"light", {1, std::nullopt}}}), R"(format = 1

[[light]]
name = "kept"  # the sun

[[light]]
name = "new"
intensity = 5

# Shadows.
[shadow]
blur = 3
)");
}

TEST_F(SceneText, EditsAListOfInlineTables) {
    const std::string text = "model = [\n  {file = 'a.obj'},  # one\n  {file = 'a.obj', scale = 2}  # two\n]\n";
    const auto change = [](SceneDescription& scene) { std::swap(scene.models[0], scene.models[1]); };
    EXPECT_EQ(edited(text, change, {{"model", {1, std::nullopt}}}),
              "model = [\n  {file = 'a.obj', scale = 2},  # two\n  {file = \"a.obj\"},\n]\n");
}

TEST_F(SceneText, AListThatIsReplacedWholeKeepsItsComments) {
    const auto change = [](SceneDescription& scene) { scene.cameras[0].path.resize(1); };
    EXPECT_EQ(edited("[[camera]]\npath = [\n  {time = 0},  # start\n  {time = 1},\n]\n", change),
              "[[camera]]\npath = [\n    # start\n    {time = 0}]\n");
}

TEST_F(SceneText, OneNumberForThreeStaysOneWhileItCan) {
    const std::string text = "model = [{file = 'a.obj', scale = 2}]";
    EXPECT_EQ(edited(text, [](SceneDescription& scene) { scene.models[0].scale = dvec3(3); }),
              "model = [{file = 'a.obj', scale = 3}]");
    EXPECT_EQ(edited(text, [](SceneDescription& scene) { scene.models[0].scale.y = 3; }),
              "model = [{file = 'a.obj', scale = [2, 3, 2]}]");
}

TEST_F(SceneText, WritesTheKeysWhoseDefaultsAnEditWouldChange) {
    const auto change = [](SceneDescription& scene) {
        scene.lights[0].type = LightType::point;
        scene.shadow.resolution = 512;
        scene.shadow.layout = ShadowLayout::pages;
    };
    const SceneDescription read = read_scene_text(edited("[[light]]\n", change), file);
    EXPECT_EQ(read.lights.at(0), (Light{.type = LightType::point, .bake = LightBake::automatic}));
    EXPECT_EQ(read.shadow.layout, ShadowLayout::pages);
}

}  // namespace
}  // namespace gnomon
