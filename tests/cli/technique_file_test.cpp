#include "program.h"
#include "settings/scene_file.h"
#include "settings/techniques.h"
#include "support/scene_files.h"

namespace gnomon::test {
namespace {

class OwnTechnique : public Program {
protected:
    const std::string example = read_file(source_folder() / "examples/techniques/esm.glsl");
    const Path file = folder.write("esm.glsl", example);
    const Words scene = Words{case_scene("contact")} + quick + set({"shadowmask.mode=off"});
    const Words with_it = scene + set({"shadow.technique=esm.glsl"});
};

TEST_F(OwnTechnique, TheManualPrintsTheExampleWhole) {
    EXPECT_THAT(read_file(source_folder() / "docs/techniques.md"), testing::HasSubstr("```glsl\n" + example + "```"));
}

TEST_F(OwnTechnique, ACopyOfABuiltInOneScoresTheSameUnderItsOwnName) {
    const std::string original = read_file(source_folder() / "shaders/techniques/vsm.glsl");
    for (const char* name : {"my copy.glsl", "other/vsm.glsl"}) folder.write(name, original);
    const nlohmann::json rows =
        succeed(Words{"compare", "-o", "report", "--techniques", "vsm,my copy.glsl,other/vsm.glsl"} + scene)
            .at("techniques");
    ASSERT_EQ(rows.size(), 3U);
    for (const char* key : {"error", "leak", "acne", "bytes", "bleed", "alone"})
        EXPECT_EQ(rows.at("my copy").at(key), rows.at("vsm-2").at(key)) << key;
    // A user's file has all its pages drawn, and not only those with edges.
    for (const char* key : {"error", "leak", "acne", "bleed"})
        EXPECT_NEAR(rows.at("my copy").at(key).get<double>(), rows.at("vsm").at(key).get<double>(), 0.005) << key;
    EXPECT_EQ(succeed(Words{"bench", "--frames", "1"} + scene + set({"shadow.technique=my copy.glsl"})).at("technique"),
              "my copy");
}

TEST_F(OwnTechnique, ACaptureRepeatsOrSaysThatTheFileHasChanged) {
    const Words again{"render", "a.png.toml", "-o", "again.png"};
    succeed(Words{"render", "-o", "a.png", "--view", "visibility"} + with_it + set({"shadow.parameters.exponent=7"}));
    EXPECT_THAT(run(again).errors, testing::Not(testing::HasSubstr("warning")));
    EXPECT_EQ(picture("again.png"), picture("a.png"));
    succeed(again + set({"shadow.parameters.exponent=80"}));
    EXPECT_NE(picture("again.png"), picture("a.png"));

    folder.write("esm.glsl", "#define exp exp2\n" + example);
    EXPECT_THAT(run(again).errors, testing::HasSubstr("esm.glsl has changed"));
    succeed({"render", "a.png.toml", "-o", "a.png"});
    EXPECT_THAT(run(again).errors, testing::Not(testing::HasSubstr("warning")));
    EXPECT_EQ(picture("again.png"), picture("a.png"));
}

TEST_F(OwnTechnique, AnExportTakesItAlong) {
    succeed(Words{"bake", "-o", "out"} + with_it);
    std::filesystem::remove(file);
    EXPECT_EQ(read_scene_file(folder / "out/scene.toml").shadow.technique->text, example);
}

TEST_F(OwnTechnique, MistakesAreOneLineThatNamesTheFile) {
    const Words render{"render", "-o", "a.png", "--view", "realtime"};
    folder.write("esm.glsl", "\n\nfloat wrong = nothing;\n" + example);
    expect_refusal(render + with_it, 1, "esm.glsl:3: ");
    expect_refusal(render + with_it + set({"shadow.parameters.exponnet=7"}), 1, "it has exponent");
    expect_refusal(render + scene + set({"shadow.technique=none.glsl"}), 1, "none.glsl: cannot read");
    expect_refusal(Words{"compare", "-o", "report", "--techniques", "none.glsl"} + scene, 1, "none.glsl: cannot read");
    expect_refusal(Words{"compare", "-o", "report", "--techniques", "esm"} + scene, 2, "or a .glsl file");
    EXPECT_FALSE(std::filesystem::exists(folder / "a.png"));
}

TEST_F(OwnTechnique, TuningRaisesALeakingExponent) {
    const nlohmann::json result = succeed(Words{"tune", "-o", "tuned.toml", "--minimise", "leak"} + with_it +
                                          set({"shadow.parameters.exponent=5", "shadow.layout=cascades"}));
    EXPECT_LT(result.at("after").at("leak"), result.at("before").at("leak").get<double>() / 2);
    const double exponent = read_scene_file(folder / "tuned.toml").shadow.parameters.at("exponent");
    EXPECT_GT(exponent, 40);
    EXPECT_EQ(result.at("after").at("parameters").at("exponent"), exponent);
}

TEST_F(OwnTechnique, ASweepVariesItsParameterAndCheckRepeatsEachRow) {
    const nlohmann::json rows = succeed(Words{"sweep", "-o", "sweep", "--vary", "shadow.parameters.exponent=2,80"} +
                                        with_it + set({"shadow.layout=cascades"}))
                                    .at("rows");
    ASSERT_EQ(rows.size(), 2U);
    EXPECT_GT(rows[0].at("leak"), 2 * rows[1].at("leak").get<double>());
    EXPECT_EQ(succeed({"check", "sweep"}).at("captures").size(), 2U);
}

TEST_F(Program, SetAddsALightACameraAndAModel) {
    folder.write("roof.obj", "v -50 9 -50\nv -50 9 50\nv 50 9 0\nf 1 2 3\n");
    const Words added = set({"light.top={direction=[0,-1,0]}", "camera.down={position=[0,8,0.1], fov=20}"});
    const auto light_below = [&](const Words& more) {
        succeed(Words{"render", case_scene("open_sky"), "-o", "a.png", "--view", "reference", "--size", "8x8",
                      "--camera", "down", "--light", "top"} +
                added + more);
        return picture("a.png").at(4, 4).r;
    };
    EXPECT_EQ(light_below({}), 1);
    EXPECT_EQ(light_below(set({"model.roof={file='roof.obj'}"})), 0);
}

}  // namespace
}  // namespace gnomon::test
