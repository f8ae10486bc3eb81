#include "program.h"

namespace gnomon::test {
namespace {

using Devices = Program;

const Words quick_render{"render", case_scene("plates"), "--view", "realtime", "--size", "64x36", "-o", "a.png"};

TEST_F(Devices, TheListedChoiceIsTheOneThatDraws) {
    const nlohmann::json devices = succeed({"devices"}).at("devices");
    const auto chosen =
        std::ranges::find_if(devices, [](const nlohmann::json& device) { return device.at("chosen") == true; });
    ASSERT_NE(chosen, devices.end());
    EXPECT_THAT(chosen->at("version").get<std::string>(), testing::StartsWith("4."));
    EXPECT_THAT(run(quick_render).errors, testing::HasSubstr(chosen->at("name").get<std::string>()));
    EXPECT_EQ(succeed(quick_render + Words{"--device", std::to_string(chosen - devices.begin())}).at("renderer"),
              chosen->at("name"));
}

TEST_F(Devices, AnUnknownOneIsRefused) {
    expect_refusal(quick_render + Words{"--device", "abacus"}, 1, "no device \"abacus\"");
    EXPECT_EQ(run_shell("GNOMON_DEVICE=abacus gnomon devices").status, 1);
    EXPECT_EQ(run_shell("GNOMON_DEVICE=abacus gnomon devices --device 0").status, 0);
    expect_refusal(quick_render + Words{"--profile", "fast"}, 2, "--profile");
    expect_refusal({"--profile", "gpu", "info", case_scene("plates")}, 2, "does not use");
}

TEST_F(Devices, BenchNamesTheProfile) {
    for (const std::string profile : {"gpu", "software"}) {
        EXPECT_EQ(succeed({"bench", case_scene("plates"), "--view", "realtime", "--size", "64x36", "--frames", "1",
                           "--profile", profile})
                      .at("profile"),
                  profile);
    }
}

TEST_F(Devices, RunningOutOfMemoryEndsInOneLineThatSaysWhatToLower) {
    for (const auto& [options, advice] : {std::pair{"--set shadow.resolution=4096", "shadow.resolution"},
                                          std::pair{"--size 8000x8000", "render.samples"}}) {
        const Outcome outcome =
            run_shell(fmt::format("ulimit -d 500000 && LP_NUM_THREADS=2 gnomon render '{}' --device software --threads "
                                  "2 --view realtime -o a.png {}",
                                  case_scene("avenue"), options));
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.errors, testing::AllOf(testing::HasSubstr("out of memory"), testing::HasSubstr(advice)));
        EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1) << outcome.errors;
        EXPECT_FALSE(std::filesystem::exists(folder / "a.png"));
    }
}

TEST_F(Devices, KeysOfCascadesChooseThemUnlessTheLayoutIsNamed) {
    const auto layout_with = [&](const Words& assignments) {
        succeed(quick_render + set(assignments));
        return read_file(folder / "a.png.toml").find("layout = \"pages\"") != std::string::npos ? "pages" : "cascades";
    };
    EXPECT_STREQ(layout_with({}), "pages");
    EXPECT_STREQ(layout_with({"shadow.cascades=4"}), "cascades");
    EXPECT_STREQ(layout_with({"shadow.split=0.5", "shadow.layout=auto"}), "cascades");
    EXPECT_STREQ(layout_with({"shadow.layout=pages", "shadow.resolution=512"}), "pages");
}

}  // namespace
}  // namespace gnomon::test
