#include "scene/light/resolve_lights.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "settings/scene_file.h"
#include "support/folders.h"
#include "support/gltf_builder.h"
#include "support/painted_sky.h"
#include "support/scene_files.h"
#include "workflow/open_scene.h"

namespace gnomon {
namespace {

/// A floor, and a dynamic box of 1 m at the origin.
struct ResolveLights : testing::Test {
    ResolveLights() {
        std::filesystem::copy(test::source_folder() / "tests/data/cases", folder.path());
        folder.write("sunny.exr", test::PaintedSky(64).disc({1, 1, 0}, 5, {4, 3, 2}).exr());
    }

    OpenScene open(const std::string& text, const std::vector<std::string>& overrides = {}) const {
        const std::string models = "model = [{file = 'plane.obj', scale = 4}, {file = 'box.obj', dynamic = true}]\n";
        return open_scene(folder.write("scene.toml", models + text), overrides);
    }

    bool is_live(const std::string& keys, const std::vector<std::string>& overrides = {}) const {
        const LightBake bake = open(fmt::format("light = [{{{}}}]", keys), overrides).description.lights.at(0).bake;
        EXPECT_THAT(bake, testing::AnyOf(LightBake::indirect, LightBake::all));
        return bake == LightBake::indirect;
    }

    test::TempFolder folder;
    const std::string sunny = "sky = {image = 'sunny.exr'}\n";
};

TEST_F(ResolveLights, ALampIsLiveIfADynamicModelIsInItsRangeAndCone) {
    EXPECT_TRUE(is_live("type = 'point', position = [0, 3, 0], range = 2.6"));
    EXPECT_FALSE(is_live("type = 'point', position = [0, 3, 0], range = 2.4"));
    EXPECT_TRUE(is_live("type = 'point', position = [0, 3000, 0]"));
    EXPECT_FALSE(is_live("type = 'point', bake = 'all'"));
    EXPECT_FALSE(is_live("type = 'point'", {"model.1.dynamic=false"}));
    EXPECT_TRUE(is_live("type = 'directional'", {"model.1.dynamic=false"}));

    // The box's lower edge is atan(2.5 / 3.5) = 35.5 degrees from the axis.
    const std::string spot = "type = 'spot', position = [3, 3, 0], direction = [0, -1, 0], ";
    EXPECT_TRUE(is_live(spot + "angle = 36"));
    EXPECT_FALSE(is_live(spot + "angle = 33"));
    EXPECT_TRUE(is_live("type = 'spot', position = [0, 3, 0], direction = [0, 1, 0], angle = 175"));
    EXPECT_FALSE(is_live("type = 'spot', position = [0, 3, 0], direction = [0, 1, 0], angle = 160"));
}

TEST_F(ResolveLights, AllOfTheModelsAndTheLampsMotionCounts) {
    const std::string lamp = "type = 'point', position = [20, 1, 0], range = 2";
    EXPECT_FALSE(is_live(lamp));
    EXPECT_TRUE(is_live(lamp, {"model.1.path=[{time=0, position=[0,0,0]}, {time=9, position=[40,0,0]}]"}));
    EXPECT_FALSE(is_live(lamp, {"model.0={dynamic=true, position=[40,0,0]}"})) << "between two models";
    EXPECT_TRUE(is_live(lamp + ", path = [{time=0, position=[900,1,0]}, {time=1, position=[-777,1,0]}]"));
    EXPECT_FALSE(is_live(lamp + ", path = [{time=0, position=[20,5,0]}, {time=1, position=[-20,5,0]}]"));
    EXPECT_TRUE(
        is_live("type = 'spot', position = [0, 9, 0], angle = 2, "
                "path = [{time=0, direction=[1,-1,0]}, {time=1, direction=[-2,-1,0]}]"));
}

TEST_F(ResolveLights, AGltfFilesLampIsAutomatic) {
    test::GltfBuilder file;
    file.document["extensions"]["KHR_lights_punctual"]["lights"] = {{{"type", "point"}}};
    file.add("nodes", {{"extensions", {{"KHR_lights_punctual", {{"light", 0}}}}}});
    file.document["scenes"] = {{{"nodes", {0}}}};
    const std::string add = fmt::format("model.2.file={}", to_utf8(folder.write("lamp.glb", file.glb())));
    EXPECT_EQ(open("", {add}).description.lights.at(0).bake, LightBake::indirect);
    EXPECT_EQ(open("", {add, "model.1.dynamic=false"}).description.lights.at(0).bake, LightBake::all);
}

TEST_F(ResolveLights, WhatImportedLightHoldsIsNotMadeLive) {
    const std::string image = to_utf8(folder / "sunny.exr");
    for (const std::string& import : {"model.0.lightmap=" + image, "bake.probes=" + image}) {
        EXPECT_FALSE(is_live("type = 'point', position = [0, 3, 0]", {import}));
        EXPECT_TRUE(open(sunny, {import}).description.lights.empty());
    }
    EXPECT_TRUE(is_live("type = 'point', range = 3", {"model.0.lightmap=" + image, "model.0.position=[50,0,0]"}));
}

TEST_F(ResolveLights, TheSkysSunIsLiveUnlessTheSceneNamesOne) {
    const OpenScene taken = open(sunny, {"sky.intensity=2", "capture.light=sun"});
    ASSERT_EQ(taken.description.lights.size(), 1U);
    const Light& sun = taken.description.lights[0];
    EXPECT_LT(glm::distance(sun.color * sun.intensity, dvec3(8, 6, 4)), 1e-3);
    EXPECT_LT(glm::distance(sun.direction, glm::normalize(dvec3(-1, -1, 0))), 0.01);
    EXPECT_EQ(*taken.sky.image, test::PaintedSky(64).image);

    for (const std::string assignment : {"sky.sun=false", "light.own={}", "light.own={bake='all'}"}) {
        const OpenScene whole = open_scene(taken.file, std::vector{assignment}, &taken);
        EXPECT_EQ(whole.description.lights.size(), assignment.starts_with("sky") ? 0U : 1U);
        EXPECT_NE(*whole.sky.image, *taken.sky.image);
    }
}

TEST_F(ResolveLights, WrittenFilesNameWhatAutoStoodFor) {
    const OpenScene first =
        open(sunny + "light = [{type = 'point'}, {type = 'point', position = [9, 0, 0], range = 1}]");
    const Path side = folder.write("a.png.toml", side_file_text(first.description, folder.path()));
    const std::vector<Light> written = read_scene_file(side).lights;
    ASSERT_EQ(written.size(), 2U);
    EXPECT_EQ(written[0].bake, LightBake::indirect);
    EXPECT_EQ(written[1].bake, LightBake::all);
    EXPECT_EQ(open_scene(side).description.lights, first.description.lights);
}

TEST_F(ResolveLights, ABareModelTakesTheSkysSunInPlaceOfItsOwn) {
    const auto bare = [&](const std::string& assignment) {
        const std::vector overrides{"sky.image=" + to_utf8(folder / "sunny.exr"), assignment};
        SceneDescription description = open_scene(folder / "box.obj", overrides).description;
        EXPECT_EQ(description.lights.size(), 1U);
        return description;
    };
    const SceneDescription plain = bare("sky.intensity=1");
    EXPECT_NEAR(plain.lights.at(0).intensity, 4, 1e-3);
    EXPECT_EQ(bare("sky.intensity=1024").render.exposure, plain.render.exposure - 10);
    EXPECT_EQ(bare("light.sun.size=3").lights.at(0).size, 3);
    EXPECT_FALSE(bare("sky.sun=false").lights.at(0).is_sky_sun.is_set);
}

}  // namespace
}  // namespace gnomon
