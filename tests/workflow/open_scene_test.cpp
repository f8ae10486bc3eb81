#include "workflow/open_scene.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "scene/light/lights.h"
#include "scene/viewpoint.h"
#include "settings/scene_file.h"
#include "support/folders.h"
#include "support/gltf_builder.h"

namespace gnomon {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

Path case_file(const char* name) {
    return test::source_folder() / "tests/data/cases" / name;
}

OpenScene opened(const Path& file, const std::vector<std::string>& overrides = {}) {
    return open_scene(file, overrides);
}

/// How far the static vertices reach towards the picture's edge, which is 1, and their greatest view depth.
dvec2 reach_of(const OpenScene& whole) {
    const OpenScene open = without_grounds(whole);
    const Viewpoint view = viewpoint_of(open.description.cameras.at(0), *open.scene, open.description.capture.size);
    dvec2 reach(0);
    for (const Mesh& mesh : placed_static_meshes(*open.scene)) {
        for (const vec3& position : mesh.positions) {
            const dvec3 place = glm::abs(view.project(position));
            reach = glm::max(reach, dvec2(std::max(place.x, place.y), place.z));
        }
    }
    return reach;
}

TEST(OpenScene, ABareModelsShadowDistanceIgnoresTheFade) {
    EXPECT_EQ(opened(case_file("box.obj"), {"shadow.fade=1"}).description.shadow.max_distance,
              opened(case_file("box.obj")).description.shadow.max_distance);
}

TEST(OpenScene, ASideFileFindsAModelWhateverBytesItsPathHas) {
    const test::TempFolder folder;
    // Latin-1, a surrogate, an overlong slash, UTF-8, and the character that stands for a byte.
    for (const std::string name : {"caf\xe9", "\xed\xa0\x80", "\xc0\xaf", "café", "\xef\x9f\xa9"}) {
        const OpenScene open = opened(folder.write(fmt::format("{0}/{0}.obj", name), read_file(case_file("box.obj"))));
        const std::string text = side_file_text(open.description, folder / name);
        for (const std::string& place : {name, std::string("moved")}) {
            EXPECT_EQ(opened(folder.write(place + "/a.png.toml", text)).description.models, open.description.models);
        }
    }
}

TEST(OpenScene, APathOnAWindowsDriveIsNamed) {
    const test::TempFolder folder;
    const auto with = [&](const std::string& file) {
        return [&, file] { opened(folder.write("s.toml", "[[model]]\nfile = " + file)); };
    };
    EXPECT_THAT(with(R"("C:\Users\me\box.obj")"),
                ThrowsMessage<Error>(testing::ContainsRegex("s.toml:2: .*a backslash")));
    EXPECT_THAT(with(R"('C:\Users\me\box.obj')"), ThrowsMessage<Error>(HasSubstr("Windows drive")));
    EXPECT_THAT(with(R"('a/b.obj' x)"), ThrowsMessage<Error>(Not(HasSubstr("backslash"))));
}

TEST(OpenScene, HintsOnceThatASecondUvSetIsNotUsed) {
    const test::TempFolder folder;
    test::GltfBuilder file;
    for (int copy = 0; copy < 2; ++copy) {
        file.add("nodes", {{"mesh", file.triangle_mesh()}});
        const int uvs = file.floats("VEC2", {0, 0, 1, 0, 0, 1});
        file.document["meshes"][copy]["primitives"][0]["attributes"]["TEXCOORD_1"] = uvs;
    }
    const Path model = folder.write("m.glb", file.glb());
    const auto hint = AllOf(testing::Field(&Hint::text, HasSubstr("m.glb has a second UV set")),
                            testing::Field(&Hint::assignment, "model.0.lightmap_uv=own"));
    EXPECT_THAT(opened(model).hints, ElementsAre(hint));
    EXPECT_THAT(opened(model).warnings, ElementsAre());
    for (const char* setting : {"model.0.lightmap_uv=own", "model.0.lightmap_uv=generate", "model.0.dynamic=true"}) {
        EXPECT_THAT(opened(model, {setting}).hints, ElementsAre());
    }
}

TEST(OpenScene, ABareModelIsFramedLitAndShadowedAtAnyScale) {
    const SceneDescription unit = opened(case_file("box.obj")).description;
    for (const double scale : {0.01, 1.0, 1000.0}) {
        const OpenScene open =
            opened(case_file("box.obj"), {fmt::format("model.0.scale={}", scale), "model.0.position=[1e4,0,0]"});
        const SceneDescription& scene = open.description;
        EXPECT_NE(find_sun(scene.lights), nullptr);
        EXPECT_NEAR(reach_of(open).x, 0.9, 0.1);
        EXPECT_LT(reach_of(open).y, scene.shadow.max_distance);
        EXPECT_DOUBLE_EQ(scene.shadow.max_distance, unit.shadow.max_distance * scale);
        EXPECT_DOUBLE_EQ(scene.bake.texels_per_metre, unit.bake.texels_per_metre / scale);
        EXPECT_THAT(open.warnings, ElementsAre());
    }
}

TEST(OpenScene, OverridesWinOverWhatSuitsABareModel) {
    const SceneDescription scene =
        opened(case_file("box.obj"), {"shadow.max_distance=7", "light.sun.size=3"}).description;
    EXPECT_EQ(scene.shadow.max_distance, 7);
    EXPECT_EQ(scene.lights.at(0).size, 3);
}

TEST(OpenScene, WithNoCameraTheDetailIsFramedAndNotThePlainThatItStandsOn) {
    const OpenScene open = opened(case_file("mirrored.toml"), {"camera=[]", "model.0.scale=5000"});
    const Camera& camera = open.description.cameras.at(0);
    EXPECT_LT(glm::distance(camera.position, camera.target), 30);
}

TEST(OpenScene, AModelsOwnLightsAndCamerasAreAdoptedOnce) {
    const test::TempFolder folder;
    const OpenScene bare = opened(folder.write("sample.glb", test::sample_gltf().glb()));
    ASSERT_EQ(bare.scene->cameras.size(), 1);
    ASSERT_EQ(bare.scene->lights.size(), 1);
    EXPECT_EQ(bare.description.cameras.at(0).position, bare.scene->cameras[0].position);
    EXPECT_EQ(bare.description.lights.back().type, bare.scene->lights[0].type);
    EXPECT_EQ(opened(folder.write("saved.toml", scene_file_text(bare.description, folder.path()))).description,
              bare.description);
}

TEST(OpenScene, CamerasGetNamesOfTheirOwn) {
    const OpenScene open = opened(case_file("plates.toml"), {"camera=[{name='a'}, {name='a'}, {}, {name='a1'}]"});
    std::vector<std::string> names;
    for (const Camera& camera : open.description.cameras) names.push_back(camera.name);
    EXPECT_THAT(names, ElementsAre("a", "a2", "camera", "a1"));
    EXPECT_EQ(camera_named(open, "2").name, "camera");
    EXPECT_THAT([&] { camera_named(open, "b"); }, ThrowsMessage<Error>(HasSubstr("has a, a2, camera, a1")));
}

TEST(OpenScene, DoubtfulScenesOpenWithAWarning) {
    const auto warnings = [](const std::vector<std::string>& overrides) {
        return opened(case_file("plates.toml"), overrides).warnings;
    };
    EXPECT_THAT(warnings({"light=[{name='dawn'}, {name='dusk'}]"}), ElementsAre()) << "Both cast shadows.";
    EXPECT_THAT(warnings({"light=[]", "sky.color=0"}), ElementsAre(HasSubstr("nothing lights")));
    EXPECT_THAT(warnings({"camera=[{position=[0,9,0]}]"}), ElementsAre(HasSubstr("along its up vector")));
    EXPECT_THAT(warnings({"model.1.spin=[0,9,0]", "model.1.dynamic=false"}), ElementsAre(HasSubstr("stands still")));
}

TEST(OpenScene, ASpinOrAPathMakesAModelDynamicUnlessItSaysOtherwise) {
    const test::TempFolder folder;
    const auto with = [&](const std::string& keys, const std::vector<std::string>& overrides = {}) {
        return opened(
            folder.write("a.toml", fmt::format("[[model]]\nfile = '{}'\n{}", to_utf8(case_file("box.obj")), keys)),
            overrides);
    };
    EXPECT_EQ(with("spin = [0, 90, 0]").scene->period, 4);
    EXPECT_EQ(with("path = [{time = 0, position = [0, 0, 0]}, {time = 3, position = [1, 0, 0]}]").scene->period, 3);
    EXPECT_EQ(with("", {"model.0.spin=[0,90,0]"}).scene->period, 4);
    EXPECT_FALSE(with("spin = [0, 0, 0]").scene->has_dynamic_instances());
    const OpenScene still = with("spin = [0, 90, 0]\ndynamic = false");
    EXPECT_FALSE(still.scene->has_dynamic_instances());
    EXPECT_THAT(still.warnings, ElementsAre(HasSubstr("stands still")));
    EXPECT_EQ(with("", overrides_between(with("").description, still.description)).description, still.description);
}

TEST(OpenScene, ASideFileLeavesTheDynamicDistanceAutomatic) {
    const test::TempFolder folder;
    for (const char* layout : {"shadow.layout=pages", "shadow.layout=cascades"}) {
        const std::string text = side_file_text(opened(case_file("box.obj"), {layout}).description, folder.path());
        const OpenScene again = opened(folder.write("a.png.toml", text), {"shadow.layout=cascades"});
        EXPECT_EQ(again.description.shadow.dynamic_distance, std::nullopt);
        EXPECT_THAT(again.warnings, ElementsAre());
    }
}

}  // namespace
}  // namespace gnomon
