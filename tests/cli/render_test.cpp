#include "core/pixel_rect.h"
#include "program.h"
#include "settings/scene_file.h"
#include "settings/settings_table.h"
#include "support/gltf_builder.h"
#include "support/scene_files.h"
#include "workflow/command_text.h"

namespace gnomon::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class Render : public Program {
protected:
    nlohmann::json render(const std::string& file, const Words& options = {}) const {
        return succeed(Words{"render", case_scene("plates"), "-o", file} + quick + options);
    }

    const Words two_cameras = set({"camera=[{name='front', position=[1,3,7]}, {name='../side', position=[9,4,0]}]"});
};

TEST_F(Render, ASideFileReproducesEveryViewExactly) {
    for (const std::string_view view : view_names()) {
        SCOPED_TRACE(view);
        render("first.png", two_cameras + Words{"--view", std::string(view), "--camera", "../side", "--time", "0.3"} +
                                set({"model.3.dynamic=true", "model.3.spin=[0,77,0]", "shadow.max_distance=9.1"}));
        succeed({"render", "first.png.toml", "-o", "again.png"});
        const Image<vec4> first = picture("first.png");
        EXPECT_EQ(first.size(), ivec2(160, 90));
        EXPECT_NE(first, Image<vec4>(first.size(), first.at(0, 0)));
        EXPECT_EQ(picture("again.png"), first);
    }
}

TEST_F(Render, ASideFileHoldsTheBiasesAndWorksAfterItsFolderMoves) {
    render("shots/größe 1.exr");
    EXPECT_TRUE(read_scene_file(folder / "shots/größe 1.exr.toml").shadow.moment_bias);
    fs::create_directories(folder / "a/b");
    fs::rename(folder / "shots", folder / "a/b/c");
    succeed({"render", "a/b/c/größe 1.exr.toml", "-o", "again.exr"});
    EXPECT_EQ(picture("again.exr"), picture("a/b/c/größe 1.exr"));
}

TEST_F(Render, TheFrozenSideFileOfFormat1StillDrawsItsPicture) {
    const std::string frozen = to_utf8(source_folder() / "tests/data/format1/capture.png");
    succeed({"render", frozen + ".toml", "-o", "again.png"});
    EXPECT_LT(difference("again.png", frozen), 0.1);
}

TEST_F(Render, TheSideFileWithLampsAndFogThatRelease11WroteStillDrawsItsPicture) {
    const std::string frozen = to_utf8(source_folder() / "tests/data/format1/lamps/foggy.png");
    succeed({"render", frozen + ".toml", "-o", "again.png"});
    EXPECT_LT(difference("again.png", frozen), 0.5);
}

TEST_F(Render, TheSceneFileIsNeverWrittenOver) {
    render("a.png");
    const std::string side = read_file(folder / "a.png.toml") + "# The user's own note.\n";
    folder.write("a.png.toml", side);
    succeed({"render", "a.png.toml", "-o", "a.png"});
    expect_refusal({"render", "a.png.toml", "-o", "./a.png", "--time", "1"}, 1, "not written over");
    expect_refusal({"tune", "a.png.toml", "-o", "a.png.toml"}, 1, "not written over");
    expect_refusal({"bake", to_utf8(folder.write("scene.toml", side)), "-o", "."}, 1, "not written over");
    EXPECT_EQ(read_file(folder / "a.png.toml"), side);
    EXPECT_EQ(read_file(folder / "scene.toml"), side);
}

TEST_F(Render, AnExrHoldsRadianceAndDataViewsAreLinearInBothFormats) {
    const Words open_floor =
        Words{"render", case_scene("open_sky")} + quick +
        set({"light.0.direction=[0,-1,0]", "light.0.intensity=31.4159", "sky.color=0.6", "render.exposure=3"});
    succeed(open_floor + Words{"-o", "shaded.exr"});
    EXPECT_NEAR(picture("shaded.exr").at(80, 45).b, 0.5 * (10 + 0.6), 0.05);
    for (const std::string file : {"light.exr", "light.png"}) {
        succeed(open_floor + Words{"-o", file, "--view", "lightmap"});
        EXPECT_NEAR(picture(file).at(80, 45).b, 0.6, 0.01) << file;
    }
}

TEST_F(Render, APictureIsNeverLeftBesideAnothersSideFile) {
    render("a.png");
    render("b.png");
    succeed({"diff", "a.png", "a.png", "-o", "b.png"});
    EXPECT_FALSE(fs::exists(folder / "b.png.toml"));

    // Files of one block hold this picture, but not its side file.
    const Image<vec4> before = picture("a.png");
    const Outcome outcome =
        run_shell(fmt::format("trap '' XFSZ && ulimit -f 1 && gnomon render '{}' --view reference --size 4x4 -o a.png",
                              case_scene("contact")));
    EXPECT_THAT(outcome.errors, testing::HasSubstr("a.png.toml: cannot write"));
    EXPECT_EQ(picture("a.png"), before);
}

TEST_F(Render, VertexAlphaCutsWithinATriangle) {
    // A roof from x = -1 to 1, whose alpha falls from 1 to 0. At its cutoff of 0.25, it ends at x = 0.5.
    GltfBuilder file;
    nlohmann::json mesh;
    mesh["primitives"][0] = {{"mode", 5},
                             {"material", file.add("materials", {{"alphaMode", "MASK"}, {"alphaCutoff", 0.25}})},
                             {"attributes",
                              {{"POSITION", file.floats("VEC3", {-1, 1, -1, -1, 1, 1, 1, 1, -1, 1, 1, 1})},
                               {"COLOR_0", file.floats("VEC4", {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 0})}}}};
    file.add("nodes", {{"mesh", file.add("meshes", mesh)}});
    folder.write("roof.glb", file.glb());
    folder.write("floor.obj", "v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nf 1 2 3 4\n");
    folder.write("roof.toml", R"(format = 1
        model = [{file = "roof.glb"}, {file = "floor.obj"}]
        light = [{direction = [1, -1, 0]}]
        camera = [{position = [0, 5, 0], target = [0, 0, 0], up = [0, 0, -1], ortho_height = 1}]
        capture = {size = [160, 40]})");
    for (const char* view : {"realtime", "shadowmask", "reference"}) {
        succeed({"render", "roof.toml", "--view", view, "-o", "roof.png"});
        const Image<vec4> seen = picture("roof.png");
        // The lit roof, then its shadow through the part that is cut away, and the floor past that shadow's end.
        for (const auto& [x, visibility] : {std::pair(0.4, 1), {0.6, 0}, {1.4, 0}, {1.6, 1}}) {
            EXPECT_NEAR(seen.at(static_cast<int>(80 + 40 * x), 20).r, visibility, 0.1) << view << " at " << x;
        }
    }
}

TEST_F(Render, OneCommandCapturesEveryCamera) {
    EXPECT_THAT(render("out/x.png", two_cameras + Words{"--all-cameras"}).at("files"),
                ElementsAre("out/x-front.png", "out/x-___side.png"));
    render("side.png", two_cameras + Words{"--camera", "../side"});
    EXPECT_EQ(picture("out/x-___side.png"), picture("side.png"));
    EXPECT_NE(picture("out/x-front.png"), picture("side.png"));
}

TEST_F(Render, ACropHasThePixelsOfTheWholePictureAndItsSideFileKeepsIt) {
    for (const std::string view : {"shaded", "reference", "error"}) {
        render("whole.exr", {"--view", view});
        render("part.exr", {"--view", view, "--crop", "51,33,40,21"});
        succeed({"render", "part.exr.toml", "-o", "again.exr"});
        EXPECT_EQ(picture("part.exr"), cropped(picture("whole.exr"), PixelRect{{51, 33}, {40, 21}})) << view;
        EXPECT_EQ(picture("again.exr"), picture("part.exr")) << view;
    }
    const Words command = Words{"render", case_scene("plates"), "-o", "x.png"} + quick;
    expect_refusal(command + Words{"--crop", "150,0,11,5"}, 1, "160x90");
    expect_refusal(command + Words{"--crop", "2147483647,0,2147483647,5"}, 1, "160x90");
    for (const char* bad : {"1,2,3", "1,2,3,0", "1,2,3,4,", "1,2,3,x"})
        expect_refusal(command + Words{"--crop", bad}, 2, "--crop");
}

TEST_F(Render, ASequenceUnderAMovingSunBakesOnceAndItsShadowsStillMove) {
    const Words sunrise =
        set({"light.0.path=[{time=0, direction=[0,-1,0]}, {time=4, direction=[1,-3,0]}]", "shadow.max_distance=1"});
    const Words sequence = sunrise + Words{"--view", "visibility", "--sequence", "3", "--fps", "0.5"};
    EXPECT_EQ(render("x.png", sequence).at("bakes"), 1);
    render("truth.png", sunrise + Words{"--view", "reference", "--time", "2"});
    EXPECT_LT(difference("x-0001.png", "truth.png"), difference("x-0000.png", "truth.png") / 4);
    EXPECT_EQ(succeed({"render", "x-0001.png.toml", "-o", "again.png"}).at("bakes"), 0);
    EXPECT_EQ(picture("again.png"), picture("x-0001.png"));
    EXPECT_EQ(render("x.png", sequence + set({"light.0.bake=all"})).at("bakes"), 3);
}

TEST_F(Render, APictureOfARebakedSequenceEqualsACaptureAtItsTime) {
    const Words motion = set({"model.3.dynamic=true", "model.3.spin=[0,40,0]",
                              "light.0.path=[{time=0, direction=[0,-1,0]}, {time=4, direction=[1,-1,0]}]"});
    EXPECT_THAT(render("x.png", motion + Words{"--sequence", "3", "--fps", "2", "--time", "1", "--rebake"}).at("files"),
                ElementsAre("x-0000.png", "x-0001.png", "x-0002.png"));
    render("single.png", motion + Words{"--time", "2"});
    EXPECT_EQ(picture("x-0002.png"), picture("single.png"));
    EXPECT_NE(picture("x-0001.png"), picture("single.png"));
}

TEST_F(Render, ViewsThatCannotDependOnTheBakeSkipIt) {
    render("x.png", {"--view", "reference"});
    render("x.png", {"--view", "realtime"});
    render("x.png", Words{"--view", "visibility"} + set({"shadowmask.mode=off"}));
    EXPECT_EQ(succeed(Words{"bake", case_scene("plates")} + quick_bake).at("cached"), false);
}

TEST_F(Render, ThreadsChangeNoPixel) {
    render("one.exr", {"--threads", "1"});
    ASSERT_EQ(run_shell("rm -r \"$XDG_CACHE_HOME\"").status, 0);
    render("two.exr", {"--threads", "2"});
    EXPECT_EQ(read_file(folder / "one.exr"), read_file(folder / "two.exr"));
}

TEST_F(Render, ABareModelGetsALitPictureWithShadowsInIt) {
    const std::string model = to_utf8(source_folder() / "tests/data/cases/colonnade.obj");
    succeed({"render", model, "-o", "x.png", "--size", "160x90", "--view", "visibility"});
    succeed({"render", model, "-o", "truth.png", "--size", "160x90", "--view", "reference"});
    EXPECT_LT(difference("x.png", "truth.png"), 1);
    EXPECT_NE(picture("x.png"), Image<vec4>({160, 90}, vec4(1)));
}

TEST_F(Render, ACopiedCommandLineDrawsTheEditedScene) {
    const OpenScene open = open_scene(case_scene("plates"), Words{"capture.size=[64,36]", "capture.view=realtime"});
    SceneDescription edited = open.description;
    edited.shadow.bleed = 0.3;
    edited.lights[0].name = "it's $(the) \"sun\"";
    edited.lights[0].direction.x = 1.0 / 3;
    edited.cameras[0].position = {0.1, 4, 9};
    const Outcome outcome = run_shell(render_command_text(open, edited, edited.cameras[0]));
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    const SceneDescription captured = read_scene_file(folder / "capture.png.toml");
    EXPECT_EQ(captured.lights, edited.lights);
    EXPECT_EQ(captured.cameras, edited.cameras);
    EXPECT_EQ(captured.capture, edited.capture);
    EXPECT_EQ(captured.shadow.bleed, 0.3);
}

TEST_F(Render, ACopiedCommandLineKeepsWhatABareModelWasGiven) {
    const OpenScene open = open_scene(source_folder() / "tests/data/cases/box.obj", Words{"capture.view=realtime"});
    SceneDescription edited = open.description;
    edited.shadow.fade = 1;
    edited.models[0].scale = dvec3(3);
    edited.capture.size = {30, 60};
    const Outcome outcome = run_shell(render_command_text(open, edited, edited.cameras[0]));
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    const SceneDescription captured = read_scene_file(folder / "capture.png.toml");
    EXPECT_EQ(captured.cameras, edited.cameras);
    EXPECT_EQ(captured.bake, edited.bake);
    EXPECT_EQ(captured.shadow.max_distance, edited.shadow.max_distance);
}

TEST_F(Render, ACopiedCommandLineMovesARenamedGround) {
    const OpenScene open = open_scene(source_folder() / "tests/data/cases/box.obj",
                                      Words{"capture.view=realtime", "capture.size=[64,36]"});
    SceneDescription edited = open.description;
    edited.models.at(1).name = "lawn";
    edited.models[1].position.y -= 1;
    const Outcome outcome = run_shell(render_command_text(open, edited, edited.cameras[0]));
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_EQ(read_scene_file(folder / "capture.png.toml").models, edited.models);
}

TEST_F(Render, AnOrthographicCameraMayHaveAnyFarPlane) {
    render("first.png", set({"camera.0.ortho_height=8"}));
    render("second.png", set({"camera.0.ortho_height=8", "camera.0.far=1e9"}));
    EXPECT_EQ(picture("second.png"), picture("first.png"));
}

TEST_F(Render, NeverWritesOverAModelsTexture) {
    fs::copy(source_folder() / "tests/data/cases", folder.path());
    const std::string texture = read_file(folder / "lattice.png");
    expect_refusal({"render", "lattice.obj", "-o", "lattice.png"}, 1, "is not written over");
    EXPECT_EQ(read_file(folder / "lattice.png"), texture);
}

TEST_F(Render, ACachedBakeServesASceneWhoseMaterialsAreNumberedOtherwise) {
    fs::copy(source_folder() / "tests/data/cases", folder.path());
    folder.write("red.mtl", "newmtl red\nKd 1 0 0\n");
    folder.write("red.obj", "mtllib red.mtl\nusemtl red\nv 0 1 0\nv 0 1 1\nv 1 1 0\nf 1 2 3\n");
    const std::string still = "{file='plane.obj', scale=50}, {file='box.obj'}";
    const std::string moving = "{file='red.obj', dynamic=true}";
    const Words cut_floor = set({"bake.max_texels=5000"});
    render("first.png", cut_floor + set({"model=[" + still + "," + moving + "]"}));
    render("second.png", cut_floor + set({"model=[" + moving + "," + still + "]"}));
    EXPECT_EQ(picture("second.png"), picture("first.png"));
}

}  // namespace
}  // namespace gnomon::test
