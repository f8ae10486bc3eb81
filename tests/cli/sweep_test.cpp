#include "program.h"
#include "workflow/sweep/variation.h"

namespace gnomon::test {
namespace {

class SweepCommand : public Program {
protected:
    Words command(const Words& variations) const {
        Words words = Words{"sweep", case_scene("plates"), "-o", "out"} + quick;
        for (const std::string& variation : variations) words = words + Words{"--vary", variation};
        return words;
    }
};

TEST(Variation, ListsAndRangesGiveTheirValues) {
    const auto values = [](const char* text) { return parse_variation(text).values; };
    EXPECT_EQ(values("k=-0.1:0.2:4"), (Words{"-0.1", "0", "0.1", "0.2"}));
    EXPECT_EQ(values("k=2048:256:4:log"), (Words{"2048", "1024", "512", "256"}));
    EXPECT_EQ(values("k=[1, 2], 'a,b',it's,C:\\a.glsl"), (Words{"[1, 2]", "'a,b'", "it's", "C:\\a.glsl"}));
}

TEST_F(SweepCommand, AGridBakesAndTracesOnceAndEachRowIsItsOwnCapture) {
    const nlohmann::json result = succeed(command({"shadow.technique=vsm,msm", "shadow.bleed=0:0.5:2"}));
    EXPECT_EQ(result.at("bakes"), 1);
    EXPECT_EQ(result.at("traces"), 1);
    EXPECT_EQ(nlohmann::json::parse(read_file(folder / "out/sweep.json")), result);
    const nlohmann::json& rows = result.at("rows");
    ASSERT_EQ(rows.size(), 4);
    EXPECT_EQ(rows[1].at("values"), nlohmann::json::parse(R"({"shadow.technique": "vsm", "shadow.bleed": 0.5})"));
    EXPECT_NE(rows[0].at("error"), rows[1].at("error"));
    EXPECT_GT(rows[3].at("bytes"), 0);

    succeed(Words{"render", case_scene("plates"), "-o", "alone.png"} + quick +
            set({"shadow.technique=vsm", "shadow.bleed=0.5"}));
    EXPECT_EQ(picture(rows[1].at("file")), picture("alone.png"));
    EXPECT_EQ(succeed({"check", "out"}).at("captures").size(), 4);
    const std::string csv = read_file(folder / "out/sweep.csv");
    EXPECT_THAT(csv, testing::StartsWith("shadow.technique,shadow.bleed,error,leak,acne,frame_ms,bytes,file\r\n"));
    EXPECT_DOUBLE_EQ(std::stod(csv.substr(csv.find("\nvsm,0.5,") + 9)), rows[1].at("error").get<double>());
    EXPECT_GT(picture("out/sweep.png").width, 2 * 160);
}

TEST_F(SweepCommand, AKeyThatChangesTheBakeOrTheTruthGetsItsOwn) {
    const nlohmann::json result =
        succeed(command({"camera.main.fov=30,50", "model.0.texel_scale=1,0.5"}) + Words{"--crop", "40,30,64,32"});
    EXPECT_EQ(result.at("bakes"), 2);
    EXPECT_EQ(result.at("traces"), 2);
    for (const nlohmann::json& row : result.at("rows")) {
        const std::string file = row.at("file");
        EXPECT_EQ(picture(file).size(), ivec2(64, 32));
        succeed({"render", file + ".toml", "--view", "visibility", "-o", "seen.exr"});
        EXPECT_NEAR(succeed({"score", file + ".toml", "seen.exr"}).at("error").get<double>(),
                    row.at("error").get<double>(), 1e-4);
    }
}

TEST_F(SweepCommand, ValuesStayTextAndAnIdleKeyIsNamed) {
    const Outcome outcome = run(command({R"(camera.0.name==1+1,'../<b>&",')"}));
    EXPECT_THAT(outcome.errors, testing::HasSubstr("camera.0.name: all its values give the same picture"));
    EXPECT_THAT(read_file(folder / "out/sweep.csv"), testing::HasSubstr("\n'=1+1,"));
    EXPECT_THAT(read_file(folder / "out/sweep.csv"), testing::HasSubstr(R"("'../<b>&"",'",)"));
    EXPECT_THAT(read_file(folder / "out/sweep.svg"), testing::HasSubstr("&#60;b&#62;&#38;"));
}

TEST_F(SweepCommand, BadValuesAreRefusedBeforeAnythingIsDrawn) {
    for (const Words& bad : {Words{"shadow.bleed"},
                             {"shadow.bleed=0,,1"},
                             {"shadow.bleed=0:1"},
                             {"shadow.bleed=0:1:1e9"},
                             {"shadow.bleed=0:1:3:log"},
                             {"shadow.bleed=0:1:20", "shadow.fade=0:1:20"},
                             {"shadow.bleed=0", "shadow.bleed=1"},
                             {"a=1", "b=1", "c=1"},
                             {"bake.samples=1,2"}})
        expect_refusal(command(bad), 2, "--vary");
    expect_refusal(command({"shadow.bleed=0,7"}), 1, "shadow.bleed");
    expect_refusal(command({"shadow.blede=0,0.1"}), 1, "did you mean");
    EXPECT_FALSE(std::filesystem::exists(folder / "out/0-0.png"));
}

}  // namespace
}  // namespace gnomon::test
