#include "viewer/files/document.h"

#include <gmock/gmock.h>

#include <atomic>
#include <semaphore>

#include "run_callbacks_until.h"
#include "small_scene.h"
#include "viewer/editing/merge_edits.h"
#include "viewer/files/recent_scenes.h"

namespace gnomon::viewer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct DocumentTest : testing::Test {
    test::TempFolder folder;
    CallbackQueue callbacks;
    Messages messages;
    Document document{open_scene(test::write_small_scene(folder)), callbacks, messages};

    void finish_loading() {
        ASSERT_TRUE(test::run_callbacks_until(callbacks, [&] { return !document.loading(); }));
    }
};

TEST_F(DocumentTest, AFailedLoadKeepsTheScene) {
    const OpenScene before = document.edited();
    document.open(folder.write("bad.toml", "format = 1\n[shadow]\nblead = 1\n"));
    finish_loading();
    EXPECT_EQ(document.edited().scene, before.scene);
    EXPECT_EQ(document.edited().file, before.file);
    EXPECT_THAT(messages.shown().at(0).text, HasSubstr("bad.toml:3"));
}

TEST_F(DocumentTest, AReloadKeepsEditsToOtherKeys) {
    document.description().shadow.fade = 0.7;
    document.description().render.exposure = 1;
    test::write_small_scene(folder, "[render]\nexposure = -2\n");
    document.reload();
    finish_loading();
    EXPECT_EQ(document.description().shadow.fade, 0.7);
    EXPECT_EQ(document.description().render.exposure, -2);
}

TEST_F(DocumentTest, ASaveDuringAReloadKeepsItsEdits) {
    std::binary_semaphore has_read(0);
    std::atomic_flag is_told;
    CallbackQueue queue([&] {
        if (!is_told.test_and_set()) has_read.release();
    });
    Document saved(document.opened(), queue, messages);
    saved.reload();
    has_read.acquire();
    saved.description().shadow.fade = 0.7;
    saved.save();
    ASSERT_TRUE(test::run_callbacks_until(queue, [&] { return !saved.loading(); }));
    EXPECT_EQ(saved.description().shadow.fade, 0.7);
    EXPECT_FALSE(saved.has_unsaved_edits());
    EXPECT_FALSE(saved.has_changed_on_disk());
}

TEST_F(DocumentTest, AChangedMaterialFileReloadsTheScene) {
    folder.write("yard.mtl", "newmtl paint\nKd 1 0 0\n");
    folder.write("yard.obj", "mtllib yard.mtl\nusemtl paint\n" + read_file(folder / "yard.obj"));
    document.reload();
    finish_loading();
    folder.write("yard.mtl", "newmtl paint\nKd 0 0.5 0\n");
    for (int look = 0; look < 2; ++look) document.reload_if_files_changed();
    finish_loading();
    const Scene& scene = *document.edited().scene;
    EXPECT_EQ(scene.materials[scene.static_instances[0].material].base_color, vec4(0, 0.5, 0, 1));
}

/// `ours` has the elements of `base`.
SceneDescription merged_edits(const SceneDescription& base, const SceneDescription& ours,
                              const SceneDescription& theirs) {
    const Draft original{base, new_ids_for(base)};
    return merge_edits(original, {ours, original.ids}, {theirs, matching_ids(original, theirs)}).description;
}

TEST(MergeEdits, FollowAnElementThroughChangesToItsList) {
    const test::TempFolder folder;
    const SceneDescription base{.models = {{.file = folder.write("a.obj", "")}, {.file = folder.write("b.obj", "")}},
                                .lights = {{.name = "sun"}},
                                .cameras = {{.name = "main"}}};
    SceneDescription ours = base;
    ours.models[0].scale = dvec3(2);
    ours.models[1].scale = dvec3(3);
    ours.lights[0].direction = {1, -2, 3};
    ours.cameras[0].fov = 20;
    SceneDescription theirs = base;
    theirs.models.erase(theirs.models.begin());
    theirs.lights.insert(theirs.lights.begin(), {.name = "lamp", .type = LightType::point});
    theirs.cameras[0].name = "renamed";

    const SceneDescription merged = merged_edits(base, ours, theirs);
    EXPECT_THAT(merged.models, ElementsAre(ours.models[1]));
    EXPECT_THAT(merged.lights, ElementsAre(theirs.lights[0], ours.lights[0]));
    EXPECT_EQ(merged.cameras.at(0).name, "renamed");
    EXPECT_EQ(merged.cameras.at(0).fov, 20);
}

TEST(MergeEdits, PairManyPlacementsOfOneFileInOrder) {
    const test::TempFolder folder;
    SceneDescription base{.cameras = {{.name = "main"}}};
    base.models.assign(2000, {.file = folder.write("tree.obj", "")});
    SceneDescription ours = base;
    for (size_t index = 0; index < ours.models.size(); ++index) ours.models[index].position.x = index;
    SceneDescription theirs = base;
    theirs.models[7].position.y = 5;
    theirs.models.insert(theirs.models.begin(), {.file = folder.write("rock.obj", "")});

    SceneDescription expected = ours;
    expected.models[7].position = {0, 5, 0};  // Both changed this key.
    expected.models.insert(expected.models.begin(), theirs.models.front());
    EXPECT_TRUE(merged_edits(base, ours, theirs) == expected);
}

TEST_F(DocumentTest, AMovedModelIsLoadedAgainAndAMissingOneIsTakenBack) {
    const Hash before = document.edited().scene->content;
    document.description().models[0].scale = dvec3(2);
    document.apply_edits();
    finish_loading();
    EXPECT_FALSE(document.edited().scene->content == before);

    document.description().models[0].file = folder / "missing.obj";
    document.apply_edits();
    finish_loading();
    EXPECT_EQ(document.description().models[0].file.filename(), "yard.obj");
    EXPECT_THAT(messages.shown().at(0).text, HasSubstr("missing.obj"));
}

TEST_F(DocumentTest, SavesOnlyToANewFile) {
    const std::string original = read_file(folder / "yard.toml");
    const Camera camera{.name = "side", .position = {1, 2, 3}};
    document.description().shadow.bleed = 0.3;
    EXPECT_THROW(document.save_as(folder / "yard.toml", camera), Error);
    EXPECT_EQ(read_file(folder / "yard.toml"), original);

    document.save_as(folder / "other place/é.toml", camera);
    const SceneDescription saved = open_scene(folder / "other place/é.toml").description;
    EXPECT_EQ(saved.shadow.bleed, 0.3);
    EXPECT_EQ(saved.cameras.front().position, camera.position);
    EXPECT_EQ(saved.cameras.size(), 3);  // The view has moved, and does not replace the camera that it came from.
    EXPECT_EQ(document.opened().file.filename(), path_from_utf8("é.toml"));
    EXPECT_FALSE(document.has_unsaved_edits());
}

TEST(FileWatch, ReportsAChangeOnceItHasSettled) {
    const test::TempFolder folder;
    folder.write("lib/a.glsl", "a");
    FileWatch watch({folder.path()});
    EXPECT_FALSE(watch.poll());
    folder.write("lib/a.glsl", "ab");
    EXPECT_FALSE(watch.poll());
    EXPECT_TRUE(watch.poll());
    folder.write("lib/.a.glsl.swp", "an editor's");
    EXPECT_FALSE(watch.poll() || watch.poll());
    std::filesystem::remove(folder / "lib/a.glsl");
    EXPECT_TRUE(watch.poll() || watch.poll());
}

TEST(RecentScenes, ListsThoseThatExistLatestFirst) {
    const test::TempFolder folder;
    const Path list = folder / "state/recent.txt";
    const Path first = folder.write("a b.toml", "");
    const Path second = folder.write("é.obj", "");
    for (const Path& scene : {first, folder / "gone.toml", second, first}) add_recent_scene(list, scene);
    EXPECT_THAT(recent_scenes(list), ElementsAre(first, second));
}

}  // namespace
}  // namespace gnomon::viewer
