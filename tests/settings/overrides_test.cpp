#include <gmock/gmock.h>

#include "core/error.h"
#include "core/find_file.h"
#include "settings/scene_file.h"
#include "settings/settings_table.h"
#include "settings/shadow_layout.h"
#include "support/folders.h"
#include "support/scene_files.h"

namespace gnomon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

SceneDescription with(const std::vector<std::string>& assignments) {
    SceneDescription scene{.models = {{.name = "town"}},
                           .lights = {{.name = "sun"}, {.name = "Lamp"}, {.name = "Lamp.001"}},
                           .cameras = {{.name = "main", .path = {{0}, {1}}}}};
    for (const std::string& assignment : assignments) apply_override(scene, assignment);
    return scene;
}

TEST(Overrides, ElementsGoByNameOrIndex) {
    EXPECT_EQ(with({"light.sun.direction=[1,-1,0]"}).lights[0].direction, dvec3(1, -1, 0));
    EXPECT_EQ(with({"model.0.scale=2"}).models[0].scale, dvec3(2));
    EXPECT_EQ(with({"light.Lamp.001.intensity=7"}).lights[2].intensity, 7);
    EXPECT_EQ(with({"light.\"Lamp\".intensity = 7"}).lights[1].intensity, 7);
    EXPECT_EQ(with({"light.sun.color.1=0.5"}).lights[0].color, dvec3(1, 0.5, 1));
    EXPECT_EQ(with({"camera.main.path.1.time=3"}).cameras[0].path[1].time, 3);
}

TEST(Overrides, AWordNeedsNoQuotes) {
    EXPECT_EQ(with({"shadow.technique=msm-soft"}).shadow.technique, TechniqueRef("msm-soft"));
    EXPECT_EQ(with({"shadowmask.mode=\"off\""}).shadowmask.mode, MaskMode::off);
    EXPECT_EQ(with({"model.0.name=1984"}).models[0].name, "1984");
    EXPECT_EQ(with({"sky.image=a=b c.hdr"}).sky.image, absolute_path("a=b c.hdr"));
    EXPECT_EQ(with({"shadow.bleed=0.5", "shadow.bleed=auto"}).shadow.bleed, std::nullopt);
}

TEST(Overrides, TablesAndListsMayBeSetWhole) {
    EXPECT_EQ(with({"shadow={blur=3, fade=0.5}"}).shadow, (ShadowSettings{.fade = 0.5, .blur = 3}));
    EXPECT_THAT(with({"light=[{name='moon'}]"}).lights,
                ElementsAre(Light{.name = "moon", .bake = LightBake::automatic}));
}

TEST(Overrides, ATableUnderANewNameOrTheNextIndexAddsAnElement) {
    const SceneDescription scene =
        with({"light.bulb={type='point', position=[0,2,0]}", "light.bulb.range=4", "light.\"Lamp.002\"={}",
              "light.sun={size=2}", "camera.1={fov=20}", "model.tree={file='tree.obj', scale=2}"});
    ASSERT_EQ(scene.lights.size(), 5U);
    EXPECT_EQ(scene.lights[0].size, 2);
    EXPECT_EQ(scene.lights[3], (Light{.name = "bulb",
                                      .type = LightType::point,
                                      .position = {0, 2, 0},
                                      .size = 0.05,
                                      .range = 4,
                                      .bake = LightBake::automatic}));
    EXPECT_EQ(scene.lights[4], (Light{.name = "Lamp.002", .bake = LightBake::automatic}));
    EXPECT_EQ(scene.cameras.at(1), Camera{.fov = 20});
    EXPECT_EQ(scene.models.at(1),
              (ModelPlacement{.name = "tree", .file = absolute_path("tree.obj"), .scale = dvec3(2)}));
}

TEST(Overrides, TheKeyThatOneWouldSetFirstAddsAnElementToo) {
    EXPECT_EQ(with({"light.bulb.type=point", "light.bulb.range=4", "light.bulb2.type=spot", "model.1.file=tree.obj",
                    "camera.top.position=[0,9,1]"}),
              with({"light.bulb={type='point', range=4}", "light.bulb2={type='spot'}", "model.1={file='tree.obj'}",
                    "camera.top={position=[0,9,1]}"}));
}

TEST(Overrides, EachMistakeNamesTheKeyAndCause) {
    const std::vector<std::array<std::string, 2>> mistakes{
        {"shadow.blurr=3", "--set shadow.blurr: unknown key; did you mean \"blur\""},
        {"shadwo.blur=3", "did you mean \"shadow\""},
        {"shadow.blur=wide", "--set shadow.blur: must be a number, not \"wide\""},
        {"shadow.blur=3\nfade=1", "must be a number"},
        {"shadow.blur", "KEY=VALUE"},
        {"light.moon.size=1", "there is no light \"moon\"; the scene has sun, Lamp, Lamp.001"},
        {"model.1.scale=1", "there is no model \"1\""},
        {"model.2={file='a.obj'}", "there is no model \"2\""},
        {"camera.top.fov=9", "'camera.NAME={...}' adds one"},
        {"light.snu.type=point", "there is no light \"snu\""},
        {"light.lamp.type=spot", "there is no light \"lamp\""},
        {"light.bulb={type=point}", "--set light.bulb: must be a TOML table, with its words in quotes"},
        {"camera.top={fob=9}", "--set camera.top.fob: unknown key"},
        {"light.sun.color.3=1", "has no element \"3\""},
        {"light.sun.color=[1,2", "--set light.sun.color: must be a list of 3"},
    };
    for (const auto& mistake : mistakes)
        EXPECT_THAT([&] { with({mistake[0]}); }, ThrowsMessage<Error>(HasSubstr(mistake[1])));
    EXPECT_THAT(
        [] {
            with({"light.1.name=sun", "light.sun.size=1"});
        },
        ThrowsMessage<Error>(HasSubstr("more than one")));
}

TEST(Overrides, OnlyWhatDiffersIsListed) {
    const std::vector<std::string> changes{"light.sun.size=2", "light.1.type=point", "shadow.technique=pcf"};
    EXPECT_EQ(overrides_between(with({}), with(changes)), changes);
}

TEST(Overrides, TheyLeadFromAnyDescriptionToAnyOther) {
    std::vector<SceneDescription> scenes{read_scene_file(test::source_folder() / "tests/data/format1/every_key.toml"),
                                         description_with_every_table(), with({}),
                                         with({"light.0.type=point", "light.0.size=0.53", "light.2.name=sun"})};
    for (SceneDescription& scene : scenes) resolve_layout(scene.shadow);
    for (const SceneDescription& from : scenes) {
        for (const SceneDescription& to : scenes) {
            SceneDescription scene = from;
            for (const std::string& assignment : overrides_between(from, to)) apply_override(scene, assignment);
            EXPECT_EQ(scene, to);
        }
    }
}

}  // namespace
}  // namespace gnomon
