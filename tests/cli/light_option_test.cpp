// --light, through the real executable.
#include "program.h"
#include "settings/scene_file.h"
#include "support/scene_files.h"

namespace gnomon::test {
namespace {

class LightOption : public Program {
protected:
    /// A sun, and a lamp whose name needs quoting.
    const Words scene = Words{case_scene("lamp_walker")} + quick +
                        set({R"(light=[{name="sun"}, {name="Größe \"2\"", type="point", position=[0,2,0], )"
                             R"(intensity=12, bake="indirect"}])"});
    const std::string lamp = "Größe \"2\"";
};

TEST_F(LightOption, ChoosesWhoseVisibilityIsDrawnAndTraced) {
    for (const std::string view : {"visibility", "reference"}) {
        succeed(Words{"render"} + scene + Words{"--view", view, "-o", view + "-sun.png"});
        succeed(Words{"render"} + scene + Words{"--view", view, "--light", lamp, "-o", view + "-lamp.png"});
    }
    EXPECT_LT(difference("visibility-lamp.png", "reference-lamp.png"), 1.5);
    EXPECT_LT(difference("visibility-sun.png", "reference-sun.png"), 1.5);
    EXPECT_GT(difference("visibility-lamp.png", "visibility-sun.png"), 5);

    succeed({"render", "visibility-lamp.png.toml", "-o", "again.png"});
    EXPECT_EQ(picture("again.png"), picture("visibility-lamp.png"));
    succeed(Words{"render"} + scene + Words{"--view", "visibility", "--light", "1", "-o", "by-index.png"});
    EXPECT_EQ(picture("by-index.png"), picture("visibility-lamp.png"));
}

TEST_F(LightOption, CompareAndTuneScoreThatLight) {
    const nlohmann::json report =
        succeed(Words{"compare"} + scene + Words{"--light", lamp, "--techniques", "msm", "-o", "report"});
    EXPECT_EQ(report.at("light"), lamp);
    EXPECT_LT(report.at("techniques").at("msm").at("error"), 1.5);

    succeed(
        Words{"tune"} + scene + Words{"--light", lamp, "-o", "tuned.toml"} +
        set({"light.sun.cast_shadows=false", "shadow.technique=hard", "shadow.depth_bias=0", "shadow.normal_bias=0"}));
    const ShadowSettings tuned = read_scene_file(folder / "tuned.toml").shadow;
    EXPECT_GT(tuned.depth_bias.value_or(0) + tuned.normal_bias.value_or(0), 0.3);
}

TEST_F(LightOption, IsRefusedWhereItCannotApply) {
    expect_refusal(Words{"render"} + scene + Words{"--light", "sin", "-o", "a.png"}, 1, "did you mean \"sun\"");
    expect_refusal(Words{"tune"} + scene + set({"light.sun.cast_shadows=false"}) + Words{"-o", "a.toml"}, 1,
                   "light.sun.cast_shadows");
    expect_refusal({"info", case_scene("lamp_walker"), "--light", "lamp"}, 2, "--light");
}

}  // namespace
}  // namespace gnomon::test
