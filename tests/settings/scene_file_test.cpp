#include "settings/scene_file.h"

#include <gmock/gmock.h>

#include <random>

#include "core/error.h"
#include "core/find_file.h"
#include "settings/settings_table.h"
#include "settings/shadow_layout.h"
#include "support/folders.h"
#include "support/scene_files.h"

namespace gnomon {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

Path frozen_folder() {
    return absolute_path(test::source_folder() / "tests/data/format1/file").parent_path();
}

class SceneFile : public testing::Test {
protected:
    SceneDescription read(std::string_view text) const { return read_scene_file(folder.write("scene.toml", text)); }

    test::TempFolder folder;
};

TEST_F(SceneFile, TheFrozenSampleOfFormat1KeepsItsMeaning) {
    const Path here = frozen_folder();
    const SceneDescription scene = read_scene_file(here / "every_key.toml");
    const std::vector<PathKey> model_path{{0, dvec3(0)}, {4, dvec3(5, 0, 0), dvec3(0, 90, 0)}};
    EXPECT_EQ(scene.models.at(0), (ModelPlacement{.name = "crate",
                                                  .file = here.parent_path() / "cases/box.obj",
                                                  .position = {1, 2, 3},
                                                  .rotation = {10, 20, 30},
                                                  .scale = {1, -2, 3},
                                                  .dynamic = true,
                                                  .cast_shadows = false,
                                                  .spin = {0, 45, 0},
                                                  .path = model_path,
                                                  .animation = "walk",
                                                  .lights = false,
                                                  .cameras = false,
                                                  .texel_scale = 2,
                                                  .lightmap = here / "crate.exr",
                                                  .shadowmask = here / "crate-mask.png",
                                                  .lightmap_scale = 1.5}));
    EXPECT_EQ(scene.lights.at(0), (Light{.name = "lamp",
                                         .type = LightType::spot,
                                         .position = {0, 4, 0},
                                         .direction = {0, -1, 0},
                                         .color = {1, 0.5, 0.25},
                                         .intensity = 20,
                                         .size = 0.2,
                                         .range = 12,
                                         .angle = 30,
                                         .inner_angle = 20,
                                         .shadow_color = {0.1, 0.1, 0.2},
                                         .bake = LightBake::off,
                                         .indirect = 0.5,
                                         .path = {{.time = 0, .direction = dvec3(1, -1, 0)}, {2, dvec3(0, 5, 0)}}}));
    EXPECT_EQ(scene.sky, (SkySettings{{0.1, 0.2, 0.3}, here / "sky.hdr", 2}));
    EXPECT_EQ(scene.cameras.at(0),
              (Camera{"plan",
                      {0, 20, 0},
                      {0, 1, 0},
                      {0, 0, -1},
                      35,
                      15,
                      0.5,
                      90,
                      {{.time = 0, .target = dvec3(0)}, {.time = 1.5, .target = dvec3(1, 0, 0)}}}));
    EXPECT_EQ(scene.shadow, (ShadowSettings{.technique = "msm-nonlinear",
                                            .layout = ShadowLayout::cascades,
                                            .resolution = 512,
                                            .samples = 2,
                                            .cascades = 3,
                                            .max_distance = 35,
                                            .fade = 0.25,
                                            .depth_bias = 1.25,
                                            .normal_bias = 0.75,
                                            .moment_bias = 3e-5,
                                            .bleed = 0.125,
                                            .blur = 9,
                                            .split = 0.625,
                                            .cascade_blend = 0.22,
                                            .anisotropy = 4,
                                            .pcss_taps = 21,
                                            .kernel = FilterKernel::tiled,
                                            .cache = false}));
    EXPECT_EQ(scene.shadowmask.mode, MaskMode::baked_only);
    EXPECT_EQ(scene.bake, (BakeSettings{2.5, 1, 17, Denoiser::none, false, false, false, 0, true, true, 1024, 500'000,
                                        here / "probes.exr"}));
    EXPECT_EQ(scene.render, (RenderSettings{2, -1.5, LightmapFilter::bilinear, 8}));
    EXPECT_EQ(scene.capture, (CaptureSettings{{320, 200}, 1.25, View::cascades}));
}

TEST_F(SceneFile, MaskDetailIsANumberOrAuto) {
    EXPECT_EQ(read_scene_file(frozen_folder() / "every_key.toml").bake.mask_detail, 0);
    for (const int detail : {0, 1, 2, 4}) {
        SceneDescription scene = read_scene_file(frozen_folder() / "capture.png.toml");
        scene.bake.mask_detail = detail;
        EXPECT_EQ(read(side_file_text(scene, folder.path())).bake.mask_detail, detail);
    }
    EXPECT_THROW(read("format = 1\nbake.mask_detail = 3"), Error);
}

TEST_F(SceneFile, WrittenTextReadsBackExactly) {
    SceneDescription scene = read_scene_file(frozen_folder() / "every_key.toml");
    scene.models[0].name = "a \"quoted\"\\ näme\n[[light]]";
    std::mt19937 random(1);
    for (int round = 0; round < 30; ++round) {
        const auto any = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random) * std::pow(10.0, round - 19); };
        scene.cameras[0].position = {any(), any(), any()};
        EXPECT_EQ(read(scene_file_text(scene, folder.path())), scene);
    }
}

TEST_F(SceneFile, EveryDefaultIsAllowedAndExplained) {
    SceneDescription scene = description_with_every_table();
    scene.models[0].file = absolute_path(folder / "a.obj");
    resolve_layout(scene.shadow);
    EXPECT_EQ(read(scene_file_text(scene, folder.path())), scene);
    for (const Table& table : tables_of(scene)) {
        for (const Setting& setting : table.settings) {
            EXPECT_THAT(std::string(setting.help), testing::EndsWith(".")) << setting.key;
            const Range slider = setting.slider.value_or(setting.range);
            EXPECT_TRUE(slider.min >= setting.range.min && slider.max <= setting.range.max) << setting.key;
        }
    }
}

TEST_F(SceneFile, PointLightsAreSmallAndAutomaticUnlessTheySayOtherwise) {
    const SceneDescription scene = read(
        "[[light]]\ntype = 'point'\n"
        "[[light]]\nbake = 'indirect'\nsize = 0.53\ntype = 'spot'\n");
    EXPECT_EQ(scene.lights[0].bake, LightBake::automatic);
    EXPECT_EQ(scene.lights[0].size, 0.05);
    EXPECT_EQ(scene.lights[1].bake, LightBake::indirect);
    EXPECT_EQ(scene.lights[1].size, 0.53);
}

TEST_F(SceneFile, AFileSavedOnWindowsMeansTheSame) {
    const Path model = absolute_path(folder.write("Meine Modelle/Größe.obj", ""));
    const SceneDescription scene = read("\xEF\xBB\xBF[[model]]\r\nfile = 'meine modelle\\größe.OBJ'\r\nscale = 2\r\n");
    EXPECT_EQ(scene.models.at(0).file, model);
    EXPECT_EQ(scene.models.at(0).scale, dvec3(2));
}

TEST_F(SceneFile, ANameThatCouldMeanTwoFilesIsRefused) {
    folder.write("a.OBJ", "");
    folder.write("A.obj", "");
    EXPECT_THAT([&] { read("[[model]]\nfile = 'a.obj'"); }, ThrowsMessage<Error>(HasSubstr("could mean")));
}

TEST_F(SceneFile, ASideFileFindsItsModelsWhetherItMovesWithThemOrAlone) {
    const Path model = absolute_path(folder.write("project/a.obj", ""));
    const std::string text = side_file_text({.models = {{.file = model}}}, folder / "project/captures");
    EXPECT_EQ(read_scene_file(folder.write("else/where/deep/a.png.toml", text)).models.at(0).file, model);

    const Path copy = absolute_path(folder.write("copy/a.obj", ""));
    EXPECT_EQ(read_scene_file(folder.write("copy/captures/a.png.toml", text)).models.at(0).file, copy);
}

TEST_F(SceneFile, EachMistakeNamesItsLineKeyAndCause) {
    const std::vector<std::array<std::string, 3>> mistakes{
        {"[shadow]\nmax_distnace = 3", ":2: shadow.max_distnace", "did you mean \"max_distance\""},
        {"[shadow]\ndistance = 3", ":2: shadow.distance", "did you mean \"max_distance\""},
        {"[shadows]", ":1: shadows", "did you mean \"shadow\""},
        {"[shadow]\nbounces = 1", ":2: shadow.bounces", "[bake] has a \"bounces\""},
        {"[shadow]\n\nblur = 4", ":3: shadow.blur", "must be odd, not 4"},
        {"[shadow]\nblur = 33", ":2: shadow.blur", "from 1 to 31"},
        {"[shadow]\ncascades = 1.5", ":2: shadow.cascades", "whole number"},
        {"[shadow]\nfade = nan", ":2: shadow.fade", "finite"},
        {"[shadow]\nfade = '0.2'", ":2: shadow.fade", "must be a number"},
        {"[shadow]\nmax_distance = 0", ":2: shadow.max_distance", "above 0"},
        {"[shadow]\ntechnique = 'best'", ":2: shadow.technique", "one of msm, "},
        {"[bake]\nhdr = 1", ":2: bake.hdr", "true or false"},
        {"[[shadow]]", ":1: shadow", "one table"},
        {"[light]", ":1: light", "write [[light]]"},
        {"[[light]]\nname = 'sun'\ndirection = [0, 0, 0]", ":3: light.sun.direction", "not be zero"},
        {"[[light]]\ncolor = [1, 1]", ":2: light.0.color", "3 numbers"},
        {"[[light]]\nsize = 170", ":2: light.0.size", "at most 90"},
        {"[[light]]\npath = [{time = 0, direction = [0, 0, 0]}]", ":2: light.0.path.direction", "not be zero"},
        {"[[camera]]\npath = [{time = 0, rotation = [0, 0, 0]}]", ":2: camera.0.path.rotation", "unknown key"},
        {"[[camera]]\npath = [{time = 1},\n{time = 1}]", ":3: camera.0.path", "must increase"},
        {"[[camera]]\nposition = [0, 0, 0]", ":1: camera.0.target", "must differ"},
        {"[[camera]]\nnear = 2\nfar = 1", ":3: camera.0.far", "more than near"},
        {"\n[[model]]", ":2: model.0.file", "needs one"},
        {"[[model]]\nfile = \"models\\town.obj\"", ":2: model.0.file", "backslash"},
        {"[[model]]\nscale = [1, 0, 1]", ":2: model.0.scale", "not be zero"},
        {"[capture]\nsize = [16000, 16000]", ":2: capture.size", "limit"},
        {"a_key_of_the_future = 1\nformat = 2", ":2: format", "reads format 1"},
        {"[shadow]\nblur = ", ":2: ", "parsing"},
        {std::string("\xFF\xFE[\0s\0", 6), ": ", "UTF-8"},
    };
    for (const auto& mistake : mistakes) {
        EXPECT_THAT([&] { read(mistake[0]); },
                    ThrowsMessage<Error>(AllOf(HasSubstr("scene.toml" + mistake[1]), HasSubstr(mistake[2]))));
    }
}

}  // namespace
}  // namespace gnomon
