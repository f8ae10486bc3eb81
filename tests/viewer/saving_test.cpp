#include "editing_fixture.h"
#include "scene/light/resolve_lights.h"
#include "scene/motion/motion.h"
#include "settings/scene_file.h"
#include "support/scene_files.h"
#include "viewer/settings/copy_setting.h"
#include "workflow/bundled_scenes.h"

namespace gnomon::viewer {
namespace {

namespace fs = std::filesystem;

struct Saving : test::EditingFixture {
    void open_text(const std::string& text) {
        document.open(folder.write("yard.toml", text));
        settle();
    }

    void expect_save_reopens_the_same() {
        settle();
        document.save();
        EXPECT_FALSE(document.has_unsaved_edits() || document.has_changed_on_disk());
        EXPECT_EQ(scene_file_text(unresolved(open_scene(file).description), {}), scene_file_text(scene, {}))
            << read_file(file);
    }
};

TEST_F(Saving, WritesOnlyWhatWasEditedAndNotWhatSetOrOpeningAdded) {
    const std::string text = "# Mine.\n[[model]]\nfile = 'yard.obj'\n[[light]]\n[shadow]\nfade = 0.1  # short\n";
    const std::vector<std::string> overrides{"render.exposure=2", "shadow.fade=0.9"};
    Document overridden(open_scene(folder.write("yard.toml", text), overrides), callbacks, messages);
    overridden.description().shadow.fade = 0.3;
    overridden.description().capture.time = 5;
    overridden.save();
    EXPECT_EQ(read_file(file), "# Mine.\n[[model]]\nfile = 'yard.obj'\n[[light]]\n[shadow]\nfade = 0.3  # short\n");
    EXPECT_THAT(overridden.opened().overrides, testing::ElementsAre("render.exposure=2"));
}

TEST_F(Saving, AComposedSceneReopensTheSameAlsoAfterUndoPastASave) {
    open_text("[[model]]\nfile = 'yard.obj'\n[[light]]\n[[light]]\ntype = 'point'\n[[light]]\ntype = 'spot'\n");
    add_crate({1, 0, 1});
    editor.add_light(LightType::point);
    editor.add_ground();
    editor.keep_view();
    expect_save_reopens_the_same();

    for (const ElementId id : {document.ids().models[0], document.ids().lights[1]}) {
        editor.select(id);
        editor.delete_selection();
    }
    expect_save_reopens_the_same();
    document.undo();
    document.undo();
    EXPECT_TRUE(document.has_unsaved_edits());
    scene.lights[2].intensity = 9;
    expect_save_reopens_the_same();
}

TEST_F(Saving, ALightOfAModelFileIsWrittenOnceItIsEdited) {
    folder.write("lamp.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "name": "bulb"}]}},
        "nodes": [{"extensions": {"KHR_lights_punctual": {"light": 0}}}]})");
    open_text("[[model]]\nfile = 'yard.obj'\n[[model]]\nfile = 'lamp.gltf'\n");
    scene.shadow.bleed = 0.5;
    document.save();
    EXPECT_TRUE(read_scene_file(file).lights.empty());
    scene.lights.at(0).position.y = 3;
    document.save();
    EXPECT_EQ(unresolved(open_scene(file).description).lights, scene.lights);
}

TEST_F(Saving, AReloadKeepsAddedModelsAndTheNextSaveKeepsTheFilesChanges) {
    add_crate({1, 0, 1});
    test::write_small_scene(folder, "blur = 9  # by hand\n");
    EXPECT_TRUE(document.has_changed_on_disk());
    document.reload();
    settle();
    EXPECT_EQ(scene.models.size(), 2);
    expect_save_reopens_the_same();
    EXPECT_THAT(read_file(file), testing::HasSubstr("blur = 9  # by hand\n"));
}

TEST_F(Saving, AimingTheSunTurnsItsWholePath) {
    open_text(
        "[[model]]\nfile = 'yard.obj'\n[[light]]\n"
        "path = [{time = 0, direction = [0, -3, 4]}, {time = 2, direction = [4, -3, 0]}]\n");
    editor.aim_sun({-4, -3, 0});  // A quarter turn in azimuth.
    EXPECT_EQ(scene.lights[0].path, (std::vector<PathKey>{{.time = 0, .direction = dvec3(-0.8, -0.6, 0)},
                                                          {.time = 2, .direction = dvec3(0, -0.6, 0.8)}}));
    expect_save_reopens_the_same();

    scene.capture.time = 0.7;
    const dvec3 wanted = glm::normalize(dvec3(1, -5, 2));
    editor.aim_sun(wanted);
    EXPECT_LT(glm::distance(glm::normalize(editor.sun_direction().value_or(dvec3(1))), wanted), 2e-4);
    const Light held = scene.lights[0];
    editor.aim_sun(wanted);
    EXPECT_EQ(scene.lights[0], held);
}

TEST_F(Saving, SettingACameraToTheViewCarriesItsPathAlong) {
    open_text(
        "[[model]]\nfile = 'yard.obj'\n[[camera]]\n"
        "path = [{time = 0, position = [0, 2, 8], up = [0, 1, 0]}, {time = 2, position = [4, 2, 8]}]\n");
    scene.capture.time = 2;
    camera = {.position = {5, 3, 8}, .target = {1, 0, 0}, .up = {1, 0, 0}};
    editor.select(document.ids().cameras[0]);
    editor.set_selected_camera_to_view();
    camera.name = scene.cameras[0].name;
    EXPECT_EQ(camera_at(scene.cameras[0], 2), camera);
    EXPECT_EQ(camera_at(scene.cameras[0], 0).position, dvec3(1, 3, 8));
}

TEST_F(Saving, ALookAtAnotherTechniqueLosesNoBias) {
    const std::string text = "[[model]]\nfile = 'yard.obj'\n[shadow]\ndepth_bias = 1.25\nbleed = 0.3\n";
    open_text(text);
    document.use_technique("vsm");
    EXPECT_EQ(scene.shadow.bleed, std::nullopt);
    document.use_technique("msm");
    EXPECT_FALSE(document.has_unsaved_edits());
    document.save();
    EXPECT_EQ(read_file(file), text);
}

TEST_F(Saving, ChoosingTheDefaultLightmapUvIsAnEdit) {
    const std::string text = "[[model]]\nfile = 'yard.obj'\n";
    open_text(text);
    const auto row = [](ModelPlacement& model) {
        const std::vector<Setting> settings = settings_of(model);
        return *std::ranges::find(settings, "lightmap_uv", &Setting::key);
    };
    ModelPlacement original = scene.models[0];
    std::get<Choice>(row(scene.models[0]).field).set(1);
    copy_setting(row(original), row(scene.models[0]));  // The reset button.
    EXPECT_FALSE(document.has_unsaved_edits());

    std::get<Choice>(row(scene.models[0]).field).set(0);
    EXPECT_TRUE(document.has_unsaved_edits());
    expect_save_reopens_the_same();
    EXPECT_EQ(read_file(file), text + "lightmap_uv = \"generate\"\n");
}

TEST_F(Saving, ServesNeitherModelsNorSideFilesNorBundledScenes) {
    EXPECT_TRUE(document.can_save_in_place());
    const Path side_file = folder.write("shot.png.toml", side_file_text(scene, folder.path()));
    for (const Path& other : {crate, side_file, assets_folder() / "penumbra.toml"}) {
        document.open(other);
        settle();
        EXPECT_EQ(document.opened().file, other);
        EXPECT_FALSE(document.can_save_in_place()) << other;
    }
}

#ifndef _WIN32
TEST_F(Saving, KeepsALinkAndItsPermissionsAndRefusesAReadOnlyFile) {
    const Path link = folder / "link.toml";
    fs::create_symlink(file, link);
    const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(file, private_file);
    document.open(link);
    settle();
    scene.shadow.bleed = 0.5;
    expect_save_reopens_the_same();
    EXPECT_TRUE(fs::is_symlink(link));
    EXPECT_EQ(fs::status(file).permissions(), private_file);

    fs::permissions(file, fs::perms::owner_read);
    scene.shadow.bleed = 0.6;
    EXPECT_THROW(document.save(), Error);
    EXPECT_TRUE(document.has_unsaved_edits());
}
#endif

}  // namespace
}  // namespace gnomon::viewer
