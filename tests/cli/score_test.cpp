#include "core/image_io.h"
#include "core/pixel_rect.h"
#include "program.h"

namespace gnomon::test {
namespace {

class ScoreCommand : public Program {
protected:
    void draw(const std::string& file, const std::string& view, const Words& options = {}) const {
        succeed(Words{"render", "-o", file, "--view", view} + scene + quick + options);
    }

    nlohmann::json score(const std::string& file, const Words& options = {}) const {
        return succeed(Words{"score"} + scene + Words{file} + options);
    }

    /// As another engine would, with no side file and no alpha.
    void save(const std::string& file, const Image<vec4>& image) const {
        folder.write(file, encode_png(to_bytes(image), Channels::rgb));
    }

    Words scene{case_scene("avenue")};
};

TEST_F(ScoreCommand, OneViewGivesOneFigureWhicheverWayItIsAskedFor) {
    draw("seen.exr", "visibility");
    draw("truth.exr", "reference");
    const nlohmann::json compared =
        succeed(Words{"compare", "-o", "report", "--techniques", "msm"} + scene + quick).at("techniques").at("msm");
    EXPECT_GT(compared.at("error"), 0.1);
    const Words sweep{"sweep", "-o", "sweep", "--vary", "shadow.technique=msm"};
    for (const nlohmann::json& figures : {score("seen.exr"), succeed({"diff", "seen.exr", "truth.exr"}),
                                          succeed(sweep + scene + quick).at("rows").at(0)}) {
        for (const char* key : {"error", "leak", "acne"})
            EXPECT_NEAR(figures.at(key).get<double>(), compared.at(key).get<double>(), 1e-4) << key;
    }
    EXPECT_THAT(score("seen.exr").at("warnings"), testing::IsEmpty());
}

TEST_F(ScoreCommand, CyclesIsCloseToTheTruthAndABlankPictureIsNot) {
    scene = {case_scene("plates")};
    const nlohmann::json cycles = score(to_utf8(source_folder() / "tests/data/cases/reference/plates.visibility.png"));
    EXPECT_LT(cycles.at("error"), 0.5);
    EXPECT_THAT(cycles.at("warnings"), testing::IsEmpty());

    save("white.png", Image<vec4>({160, 90}, vec4(1)));
    save("black.png", Image<vec4>({160, 90}, vec4(0)));
    const nlohmann::json white = score("white.png", {"-o", "map.png"}), black = score("black.png");
    EXPECT_EQ(white.at("leak"), 100);
    EXPECT_EQ(white.at("acne"), 0);
    EXPECT_EQ(black.at("acne"), 100);
    EXPECT_NEAR(white.at("error").get<double>() + black.at("error").get<double>(), 100, 1e-3);
    EXPECT_EQ(picture("map.png").size(), ivec2(160, 90));
    for (const char* threshold : {"--max-error", "--max-difference"})
        EXPECT_EQ(run(Words{"score"} + scene + Words{"white.png", threshold, "1"}).status, 3);
}

TEST_F(ScoreCommand, ItNamesTheMistakesOfSavingAndUndoesThemWhenAsked) {
    scene = Words{case_scene("plates")} + set({"light.0.size=4"});
    draw("truth.png", "reference");
    const Image<vec4> truth = picture("truth.png");
    Image<vec4> flipped = truth, encoded = truth;
    for (int y = 0; y < truth.height; ++y) {
        for (int x = 0; x < truth.width; ++x) {
            flipped.at(x, y) = truth.at(x, truth.height - 1 - y);
            encoded.at(x, y) = vec4(srgb_from_linear(truth.at(x, y).r));
        }
    }
    save("flipped.png", flipped);
    save("encoded.png", encoded);
    draw("shaded.png", "shaded");
    const auto warnings = [&](const char* file) { return score(file).at("warnings").get<Words>(); };
    EXPECT_THAT(warnings("flipped.png"), testing::ElementsAre(testing::HasSubstr("flipped upside down")));
    EXPECT_THAT(warnings("encoded.png"), testing::ElementsAre(testing::HasSubstr("gamma-encoded")));
    EXPECT_THAT(warnings("shaded.png"), testing::Contains(testing::HasSubstr("no shading")));
    EXPECT_LT(score("flipped.png", {"--flip"}).at("error"), 0.1);
    EXPECT_LT(score("encoded.png", {"--srgb"}).at("error"), 0.1);
}

TEST_F(ScoreCommand, GammaIsSeenInTheBlurredEdgeOfAHardShadow) {
    for (const std::string technique : {"msm", "pcf"}) {
        scene = Words{case_scene("plates")} + set({"shadow.technique=" + technique});
        draw("linear.png", "realtime");
        Image<vec4> encoded = picture("linear.png");
        for (vec4& pixel : encoded.pixels) pixel = vec4(srgb_from_linear(pixel.r));
        save("encoded.png", encoded);
        EXPECT_THAT(score("linear.png").at("warnings"), testing::IsEmpty()) << technique;
        EXPECT_THAT(score("encoded.png").at("warnings").dump(), testing::HasSubstr("gamma")) << technique;
    }
}

TEST_F(ScoreCommand, ACropIsJudgedAlikeInTheWholePictureAndAlone) {
    draw("whole.png", "realtime");
    save("part.png", cropped(picture("whole.png"), PixelRect{{50, 40}, {60, 30}}));
    const Words crop{"--crop", "50,40,60,30"};
    const nlohmann::json part = score("part.png", crop + Words{"--size", "160x90"});
    EXPECT_EQ(score("whole.png", crop), part);
    EXPECT_THAT(part.at("pixels").get<int>(), testing::AllOf(testing::Gt(0), testing::Le(60 * 30)));
    expect_refusal(Words{"score"} + scene + Words{"part.png", "--size", "160x90"}, 1, "60x30");
    expect_refusal(Words{"score"} + scene + Words{"whole.png", "-o", "whole.png"}, 1, "picture to judge");
    expect_refusal(Words{"score"} + scene + Words{"whole.png"} + set({"light=[]"}), 1, "nothing to score");
}

}  // namespace
}  // namespace gnomon::test
