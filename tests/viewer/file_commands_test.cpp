#include "viewer/files/file_commands.h"

#include "editing_fixture.h"
#include "gl/headless_context.h"
#include "settings/scene_file.h"
#include "settings/techniques.h"
#include "support/scene_files.h"
#include "viewer/settings/unused_keys.h"

namespace gnomon::viewer {
namespace {

struct Commands : testing::Test {
    std::shared_ptr<void> context = gl::open_headless_context({});
    test::TempFolder folder;
    Path file = test::write_small_scene(folder);
    OpenScene open = open_scene(file);
    Session session{open, open.description.cameras.front(), std::nullopt, folder / "cache", {}};
    FileCommands files{session};
    double now = 0;

    void SetUp() override {
        session.captures.folder = folder.path();
        session.bake.automatic = false;
    }

    void settle() {
        ASSERT_TRUE(test::run_callbacks_until(session.callbacks, [&] {
            session.update({96, 48}, false, now += 3600);
            files.update();
            return !session.active();
        }));
    }
};

TEST_F(Commands, QuittingAsksAboutEditsAndThenAboutACapture) {
    session.description().shadow.bleed = 0.5;
    session.capture();
    files.quit();
    EXPECT_EQ(files.question(), Question::unsaved_edits);
    files.cancel();
    EXPECT_FALSE(files.has_quit());

    files.quit();
    files.accept();
    EXPECT_EQ(read_scene_file(file).shadow.bleed, 0.5);
    EXPECT_EQ(files.question(), Question::unfinished_work);
    files.accept();
    EXPECT_FALSE(files.has_quit());
    settle();
    EXPECT_TRUE(files.has_quit());
    EXPECT_TRUE(std::filesystem::exists(folder / "gnomon-yard-001.png"));
}

TEST_F(Commands, OpeningAsksAndABareModelIsSavedUnderANewName) {
    const std::string text = read_file(file);
    session.description().shadow.bleed = 0.5;
    files.open(folder / "yard.obj");
    files.decline();
    settle();
    EXPECT_EQ(read_file(file), text);

    files.drop({folder.write("crate.obj", test::box_obj(dvec3(1))), folder.write("crate.mtl", "")}, {});
    settle();
    files.open(file);
    files.accept();
    ASSERT_EQ(files.question(), Question::file_name);
    EXPECT_THROW(files.save_to(file), Error);
    files.save_to(folder / "both.toml");
    settle();
    EXPECT_EQ(session.document.opened().file, file);
    EXPECT_EQ(read_scene_file(folder / "both.toml").models.back().name, "crate");
}

TEST_F(Commands, SavingAsksFirstIfTheFileHasChanged) {
    session.description().shadow.bleed = 0.5;
    folder.write("yard.toml", "half typed =");
    files.save();
    EXPECT_EQ(files.question(), Question::changed_on_disk);
    EXPECT_EQ(read_file(file), "half typed =");
    files.accept();
    EXPECT_EQ(read_scene_file(file).shadow.bleed, 0.5);
}

TEST_F(Commands, TuningThisViewReportsTheScoreOnScreen) {
    session.description().shadow.normal_bias = 8;
    session.document.end_step();
    session.tools.scores = true;
    session.bake.automatic = true;
    settle();
    const double before = session.viewport.sides()[0].score.value_or(Score()).error;
    session.tuning.request(TuneJob::Scope::view);
    settle();
    const auto shows = [&](double error) {
        return test::run_callbacks_until(session.callbacks, [&] {
            session.update({96, 48}, false, now += 3600);
            return std::abs(session.viewport.sides()[0].score.value_or(Score()).error - error) < 0.02;
        });
    };
    const TuneResult result = session.tuning.outcome().value_or(TuneJob::Outcome()).result;
    EXPECT_LT(result.after.error, before - 0.1);
    EXPECT_TRUE(shows(result.after.error));
    session.undo();
    EXPECT_TRUE(shows(result.before.error));
}

TEST_F(Commands, NoOutputIsStartedInAFolderWhereItWouldReplaceAUsersFile) {
    const OutputPlaces places = session.output_places(folder / "out");
    const OutputJob::Task compare = compare_task(places, {}, {});
    const OutputJob::Task sweep = sweep_task(places, {{"shadow.bleed", {"0", "0.5"}}}, {});
    for (const auto& [task, name] : {std::pair(export_task(places), "preview.html"),
                                     {compare, "index.html"},
                                     {compare, "compare.toml"},
                                     {sweep, "sweep.csv"},
                                     {sweep, "sweep.toml"}}) {
        const Path mine = folder.write(std::string("out/") + name, "mine");
        EXPECT_THROW(task(session.document.edited(), {}), Error) << name;
        EXPECT_EQ(read_file(mine), "mine");
        std::filesystem::remove(mine);
        EXPECT_TRUE(std::filesystem::is_empty(folder / "out")) << name;
    }
}

TEST_F(Commands, AnExportLeavesOutTheGroundAndACancelledOneWritesNothing) {
    session.editor.add_ground();
    session.output.request("export", export_task(session.output_places(folder / "never")));
    session.output.cancel();
    session.output.request("export", export_task(session.output_places(folder / "out")));
    settle();
    EXPECT_FALSE(std::filesystem::exists(folder / "never"));
    EXPECT_EQ(read_scene_file(folder / "out/scene.toml").models.size(), 1);
    EXPECT_TRUE(std::filesystem::exists(folder / "out/scene.glb"));
}

TEST_F(Commands, TheKeysThatThePanelHidesChangeNoPixel) {
    SceneDescription& scene = session.description();
    scene.capture.view = View::realtime;
    const auto picture = [&](const SceneDescription& settings) {
        Frame frame = frame_of(settings, open.scene, open.sky, session.camera);
        session.viewport.renderer().draw(frame, 0);
        return session.viewport.renderer().read_picture(0);
    };
    for (const char* technique : {"pcf", "hard", "msm-soft", "off"}) {
        scene.shadow.technique = technique;
        scene.shadow.layout = ShadowLayout::pages;
        SceneDescription changed = scene;
        for (const std::string assignment : {"moment_bias=0.01", "bleed=0.6", "blur=9", "samples=1", "pcss_taps=4",
                                             "resolution=64", "anisotropy=8", "fade=1", "depth_bias=8"}) {
            if (!why_unused(scene, assignment.substr(0, assignment.find('='))).empty())
                apply_override(changed, "shadow." + assignment);
        }
        ASSERT_NE(changed, scene);
        EXPECT_TRUE(picture(changed) == picture(scene)) << technique;
    }
}

}  // namespace
}  // namespace gnomon::viewer
