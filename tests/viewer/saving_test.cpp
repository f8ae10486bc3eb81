#include "editing_fixture.h"
#include "settings/scene_file.h"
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
        EXPECT_EQ(scene_file_text(open_scene(file).description, {}), scene_file_text(scene, {})) << read_file(file);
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
    EXPECT_EQ(open_scene(file).description.lights, scene.lights);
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
