#include "program.h"

namespace gnomon::test {
namespace {

using testing::HasSubstr;

using BadInput = Program;

TEST_F(BadInput, BadUsageEndsWithStatus2) {
    const std::string scene = case_scene("plates");
    expect_refusal({"render", scene}, 2, "--output is required");
    expect_refusal({"info"}, 2, "SCENE is required");
    expect_refusal({"rendre", scene}, 2, "did you mean \"render\"");
    expect_refusal({scene, "info", scene}, 2, "must come before");
    expect_refusal({"info", scene, "--fast"}, 2, "--fast");
    for (const std::string size : {"640", "0x9", "9x-1", "9x9x9", "99999999999x1"}) {
        expect_refusal({"render", scene, "-o", "x.png", "--size", size}, 2, "WIDTHxHEIGHT");
    }
    expect_refusal({"render", scene, "-o", "x.png", "--view", "pretty"}, 2, "visibility");
    expect_refusal({"render", scene, "-o", "x.png", "--time", "nan"}, 2, "--time");
    expect_refusal({"render", scene, "-o", "x.png", "--set", "shadow.blur"}, 2, "KEY=VALUE");
    expect_refusal({"bench", scene, "--frames", "0"}, 2, "--frames");
    expect_refusal({"diff", "a.png", "b.png", "--max-error", "nan"}, 2, "--max-error");
    EXPECT_EQ(run({"--help"}).status, 0);
    EXPECT_THAT(run({"--version"}).output, testing::StartsWith("gnomon 1."));
}

TEST_F(BadInput, ABadSceneEndsInOneLineAndLeavesNoFile) {
    folder.write("in/empty.toml", "");
    folder.write("in/cut.toml", read_file(case_scene("plates")).substr(0, 100));
    folder.write("in/lost.toml", "[[model]]\nfile = 'lost.obj'");
    folder.write("in/lines.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n");
    folder.write("in/cut.glb", "glTF\x02");
    folder.write("in/loop.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
                                     "nodes": [{"children": [1]}, {"children": [0]}]})");
    folder.write("in/model.fbx", "");
    for (const std::string name :
         {"absent.toml", "empty.toml", "cut.toml", "lines.obj", "cut.glb", "loop.gltf", "model.fbx"}) {
        expect_refusal({"render", "in/" + name, "-o", "out/x.png"}, 1, name);
    }
    expect_refusal({"render", "in/lost.toml", "-o", "out/x.png"}, 1, "lost.obj");

    const Words render{"render", case_scene("plates"), "-o", "out/x.png"};
    expect_refusal(render + set({"light.sun.direction=[0,0,0]"}), 1, "light.sun.direction");
    expect_refusal(render + set({"model.0.position=[nan,0,0]"}), 1, "model.0.position");
    expect_refusal(render + set({"shadow.technique=two\nlines"}), 1, "shadow.technique");
    expect_refusal(render + set({"sky.image=in/cut.glb"}), 1, "cut.glb");
    expect_refusal(render + Words{"--camera", "rear"}, 1, "no camera \"rear\"");
    expect_refusal(render + Words{"--size", "100000x100000"}, 1, "capture.size");
    EXPECT_FALSE(std::filesystem::exists(folder / "out"));
}

TEST_F(BadInput, AnUnwritableOutputIsRefusedBeforeAnyBaking) {
    folder.write("file", "");
    folder.write("folder.png/file", "");
    folder.write("side.png.toml/file", "");
    const std::string scene = case_scene("plates");
    expect_refusal({"render", scene, "-o", "file/x.png"}, 1, "file/x.png: cannot write");
    expect_refusal({"render", scene, "-o", "folder.png"}, 1, "it is a folder");
    expect_refusal({"render", scene, "-o", "side.png"}, 1, "side.png.toml");
    expect_refusal({"render", scene, "-o", "x.jpg"}, 1, ".png or .exr");
    expect_refusal({"bake", scene, "-o", "file"}, 1, "cannot write");
    expect_refusal({"compare", scene, "-o", "file"}, 1, "cannot write");
    expect_refusal({"tune", scene, "-o", "file/x.toml"}, 1, "cannot write");
    EXPECT_FALSE(std::filesystem::exists(folder / "side.png"));
}

TEST_F(BadInput, MeasuringNeedsShadowMaps) {
    const std::string scene = case_scene("plates");
    expect_refusal(Words{"compare", scene, "-o", "out"} + set({"light=[]"}), 1, "nothing to compare");
    expect_refusal(Words{"tune", scene, "-o", "x.toml"} + set({"shadow.technique=off"}), 1, "nothing to tune");
}

TEST_F(BadInput, ACameraThatLooksAlongItsUpVectorStillGetsAPicture) {
    const Words top_down = Words{"render", case_scene("plates")} + quick + set({"camera=[{position=[0,30,0]}]"});
    const Outcome outcome = run(top_down + Words{"-o", "x.png"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.errors, HasSubstr("warning"));
    succeed(top_down + set({"camera.0.up=[0,0,-1]"}) + Words{"-o", "meant.png"});
    EXPECT_EQ(picture("x.png"), picture("meant.png"));
}

TEST_F(BadInput, ADamagedCacheIsBakedAgain) {
    const Words render = Words{"render", case_scene("plates")} + quick;
    succeed(render + Words{"-o", "first.png"});
    ASSERT_EQ(run_shell("find \"$XDG_CACHE_HOME/gnomon\" -type f -exec truncate -s -100 {} +").status, 0);
    succeed(render + Words{"-o", "again.png"});
    EXPECT_EQ(picture("again.png"), picture("first.png"));
}

TEST_F(BadInput, TheViewerSaysThatItHasNoDisplay) {
    expect_refusal({case_scene("plates")}, 1, "display");
}

TEST_F(BadInput, ADriverBelow45IsRefused) {
    if (!succeed(Words{"bench", case_scene("open_sky"), "--frames", "1"} + quick).at("software")) {
        GTEST_SKIP() << "Only Mesa can be told to offer an older version.";
    }
    const Outcome outcome = run_shell("MESA_GL_VERSION_OVERRIDE=3.3 gnomon render penumbra -o x.png");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, HasSubstr("4.5"));
}

}  // namespace
}  // namespace gnomon::test
