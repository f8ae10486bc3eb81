#include "core/format.h"
#include "core/image_io.h"
#include "program.h"
#include "settings/scene_file.h"
#include "settings/techniques.h"
#include "support/scene_files.h"

namespace gnomon::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

TEST_F(Program, InfoCountsTrianglesAndGivesBoundsInWorldSpace) {
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 0\nusemtl lost\xFF\nf 1 2 3 4\n");
    const json info = succeed(Words{"info", "a.obj"} + set({"model.0.position=[10000,0,0]"}));
    EXPECT_EQ(info.at("triangles"), 2);
    EXPECT_EQ(info.at("bounds"), json::parse("[[10000, 0, 0], [10001, 2, 0]]"));
    EXPECT_EQ(info.at("lights").at(0).at("name"), "sun");
    EXPECT_EQ(info.at("warnings").size(), 1);
    EXPECT_THAT(run({"info", "a.obj"}).output, HasSubstr("triangles  2"));
}

TEST_F(Program, ABundledSceneOpensByItsName) {
    EXPECT_GT(succeed({"info", "penumbra"}).at("triangles"), 0);
}

TEST_F(Program, ABakeShowsProgressAndIsCachedUntilItsInputsChange) {
    const Words bake = Words{"bake", case_scene("open_sky")} + quick_bake;
    const Outcome outcome = run(bake + Words{"--json"});
    EXPECT_THAT(outcome.errors, HasSubstr("%"));
    const json first = json::parse(outcome.output);
    const std::array<int, 3> atlas = first.at("atlas");
    EXPECT_EQ(first.at("cached"), false);
    EXPECT_GT(first.at("texels"), 0);
    EXPECT_LE(first.at("texels"), atlas[0] * atlas[1] * atlas[2]);
    EXPECT_LE(first.at("seconds").at("unwrap"), first.at("seconds").at("total"));
    EXPECT_EQ(succeed(bake + set({"light.0.intensity=9"})).at("cached"), true);
    EXPECT_EQ(succeed(bake + set({"light.0.direction=[1,-1,1]"})).at("cached"), false);
}

TEST_F(Program, BenchTimesMorePassesWhenTheSunMoves) {
    const auto bench = [&](const std::string& motion) {
        return succeed(Words{"bench", case_scene("plates"), "--frames", "3", "--motion", motion} + quick);
    };
    const json still = bench("none"), sun = bench("sun");
    EXPECT_NE(sun.at("renderer"), "");
    EXPECT_GT(sun.at("frame_ms"), 0);
    EXPECT_GT(sun.at("frame_mean_ms"), 0);
    EXPECT_GE(sun.at("shadow_bytes"), 4 * 256 * 256 * 8);
    EXPECT_GT(sun.at("bytes"), sun.at("shadow_bytes"));
    EXPECT_GT(sun.at("passes").size(), still.at("passes").size());
}

TEST_F(Program, BenchCountsTheWorkOfEachMotion) {
    folder.write("plate.obj", "v -1 0 1\nv 1 0 1\nv 1 0 -1\nv -1 0 -1\nf 1 2 3 4\n");
    const auto work = [&](const std::string& motion, bool model_moves, bool lamp_moves) {
        folder.write(
            "scene.toml",
            fmt::format(
                "[[model]]\nfile = 'plate.obj'\nscale = 4\n"
                "[[model]]\nfile = 'plate.obj'\nposition = [0, 1, 0]\ndynamic = true\nspin = [0, {}, 0]\n"
                "[[light]]\ntype = 'point'\nbake = 'off'\nposition = [0, 3, 0]\n{}\n"
                "[[camera]]\nposition = [0, 3, 6]\n",
                model_moves ? 30 : 0,
                lamp_moves ? "path = [{time = 0, position = [0, 3, 0]}, {time = 1, position = [1, 3, 0]}]" : ""));
        return succeed(Words{"bench", "scene.toml", "--frames", "2", "--motion", motion, "--profile", "gpu"} + quick)
            .at("work");
    };
    const json still = work("none", true, true);
    EXPECT_EQ(still.at("draw_calls"), 4) << "the two plates, the sky and the pass that fills cracks";
    EXPECT_EQ(still.at("read_backs"), 0);
    EXPECT_EQ(still.at("shadow_triangles"), 0);
    EXPECT_EQ(still.at("shadow_texels"), 0);
    EXPECT_EQ(still.at("pages_drawn"), 0);
    EXPECT_GT(still.at("pages_read"), 0);
    EXPECT_GT(work("models", true, false).at("shadow_triangles"), 0);
    EXPECT_EQ(work("models", false, true).at("shadow_texels"), 0);
    const json moved_lamp = work("lights", false, true);
    EXPECT_GT(moved_lamp.at("shadow_texels"), 0);
    EXPECT_GT(moved_lamp.at("pages_drawn"), 0);
    EXPECT_EQ(moved_lamp.at("read_backs"), 1);
    EXPECT_EQ(work("lights", true, false).at("shadow_texels"), 0);
}

TEST_F(Program, DiffFailsOnlyPastItsThreshold) {
    Image<Rgba8> image({10, 10}, Rgba8(255));
    folder.write("white.png", encode_png(image, Channels::rgb));
    image.at(3, 3) = Rgba8(0);
    folder.write("speck.png", encode_png(image, Channels::rgb));
    folder.write("small.png", encode_png(Image<Rgba8>({5, 5}), Channels::rgb));

    EXPECT_EQ(succeed({"diff", "speck.png", "white.png", "--max-error", "1", "-o", "map.png"}).at("error"), 1);
    EXPECT_GT(picture("map.png").at(3, 3).b, 2 * picture("map.png").at(3, 3).r);
    EXPECT_EQ(run({"diff", "speck.png", "white.png", "--max-error", "0.9"}).status, 3);
    EXPECT_EQ(run({"diff", "white.png", "white.png", "--max-error", "0"}).status, 0);
    EXPECT_EQ(run({"diff", "speck.png", "white.png", "--max-error", "2", "--max-difference", "99"}).status, 3);
    expect_refusal({"diff", "small.png", "white.png"}, 1, "5x5");
    expect_refusal({"diff", "speck.png", "white.png", "-o", "white.png"}, 1, "one of the two");
}

TEST_F(Program, CompareScoresEveryTechniqueAndWritesOneSelfContainedPage) {
    const Words scene = Words{case_scene("avenue")} + quick + set({"camera.0.name=<script>{x}"});
    const json result = succeed(Words{"compare"} + scene + Words{"-o", "report"});
    EXPECT_EQ(json::parse(read_file(folder / "report/compare.json")), result);
    const std::string page = read_file(folder / "report/index.html");
    for (const Technique& technique : techniques()) {
        SCOPED_TRACE(technique.name);
        EXPECT_NE(page.find(fmt::format("id=\"{}/mask\"", technique.name)), std::string::npos);
        if (technique.storage == MapStorage::none) continue;
        const json& figures = result.at("techniques").at(std::string(technique.name));
        for (const char* key : {"error", "frame_ms", "bytes", "hand_over", "shimmer"})
            EXPECT_GT(figures.at(key), 0) << key;
        for (const char* key : {"leak", "acne"}) EXPECT_GE(figures.at(key), 0) << key;
        EXPECT_GT(figures.at("alone").at("leak"), figures.at("leak").get<double>() + 1);
    }
    EXPECT_EQ(page.find("<script>{x}"), std::string::npos);
    EXPECT_EQ(page.find("://"), std::string::npos);
}

TEST_F(Program, CompareScoresBothTechniquesOfTheFog) {
    const Words scene = Words{case_scene("avenue")} + quick + set({"fog.density=0.02", "fog.steps=2"});
    const json fog = succeed(Words{"compare"} + scene + Words{"-o", "report", "--techniques", "msm"}).at("fog");
    for (const std::string view : {"fog", "fog-reference"})
        succeed(Words{"render"} + scene + Words{"--view", view, "-o", view + ".exr"});
    EXPECT_NEAR(fog.at("moments").at("error"), difference("fog.exr", "fog-reference.exr"), 0.05);
    EXPECT_LT(fog.at("moments").at("error"), fog.at("march").at("error"));
    EXPECT_EQ(fog.at("march").at("steps"), 2);
    EXPECT_THAT(read_file(folder / "report/index.html"), testing::HasSubstr("march, 2 steps"));
}

TEST_F(Program, CompareNamesTheRowsOfTheOtherLayout) {
    const auto compared = [&](const std::string& layout, const Words& options) {
        const Words command{"compare", case_scene("avenue"), "-o", "report", "--techniques", "msm,off"};
        return succeed(command + options + quick + set({"shadow.layout=" + layout}));
    };
    const auto page_has = [&](const char* text) {
        return read_file(folder / "report/index.html").find(text) != std::string::npos;
    };
    const json both = compared("pages", {"--layouts", "cascades,pages,cascades"});
    const json& rows = both.at("techniques");
    EXPECT_EQ(rows.size(), 2U);
    EXPECT_EQ(rows.at("msm").at("layout"), "pages");
    EXPECT_EQ(rows.at("msm@cascades").at("layout"), "cascades");
    EXPECT_TRUE(both.at("mask_alone").at("layout").is_null());
    EXPECT_TRUE(page_has("id=\"msm@cascades/mask\"") && page_has("Pages at detail 1") && page_has("4 cascades of"));

    const json other = compared("cascades", {"--layouts", "pages"}).at("techniques");
    EXPECT_EQ(other.size(), 1U);
    EXPECT_FALSE(page_has("4 cascades"));
    const json own = compared("cascades", {}).at("techniques");
    EXPECT_FALSE(page_has("Pages at"));
    for (const char* key : {"error", "bytes"}) {
        EXPECT_EQ(other.at("msm@pages").at(key), rows.at("msm").at(key)) << key;
        EXPECT_EQ(own.at("msm").at(key), rows.at("msm@cascades").at(key)) << key;
    }
    expect_refusal({"compare", case_scene("avenue"), "-o", "report", "--layouts", "auto"}, 2, "--layouts");
}

TEST_F(Program, BenchNamesTheLayout) {
    for (const std::string layout : {"pages", "cascades"}) {
        const Words command =
            Words{"bench", case_scene("avenue"), "--frames", "1"} + quick + set({"shadow.layout=" + layout});
        EXPECT_EQ(succeed(command).at("layout"), layout);
    }
}

TEST_F(Program, TheDefaultHandsOverSmoothlyAndDoesNotShimmer) {
    const json msm =
        succeed(Words{"compare", case_scene("avenue"), "-o", ".", "--size", "480x270", "--techniques", "msm"} +
                set({"bake.samples=1", "bake.bounces=0"}))
            .at("techniques")
            .at("msm");
    EXPECT_LE(msm.at("hand_over").get<double>(), 0.03);
    EXPECT_LE(msm.at("shimmer_in_cascade").get<double>(), 0.002);
}

TEST_F(Program, CompareUsesAMaskThatTheSceneHasSwitchedOff) {
    const auto figures = [&](const Words& assignments) {
        const Words command{"compare", case_scene("avenue"), "-o", "report", "--techniques", "msm"};
        return succeed(command + quick + set(assignments)).at("techniques").at("msm");
    };
    EXPECT_EQ(figures({"bake.shadowmask=false", "light.sun.bake=off"}).at("error"), figures({}).at("error"));
    EXPECT_TRUE(figures({"shadowmask.mode=always"}).at("hand_over").is_null());
}

TEST_F(Program, NothingToJudgeIsNoPerfectScore) {
    const Words sky = Words{case_scene("plates")} + quick + set({"camera=[{position=[0,50,0], target=[1,99,0]}]"});
    for (const std::string command : {"compare", "tune"}) {
        const Outcome outcome = run(Words{command, "-o", command + ".toml"} + sky);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.errors, testing::HasSubstr("nothing to " + command));
    }
    expect_refusal({"tune", case_scene("plates"), "-o", "tuned.toml", "--set", "shadowmask.mode=always"}, 1, "always");
}

TEST_F(Program, TuneRecoversFromBadSettings) {
    for (const std::string technique : {"msm", "pcf", "vsm"}) {
        const Words scene =
            Words{case_scene("contact")} + quick + set({"shadowmask.mode=off", "shadow.technique=" + technique});
        const auto error_of = [&](const Words& options) {
            succeed(Words{"render", "-o", "v.png", "--view", "visibility", "--size", "640x360"} + options);
            return difference("v.png", to_utf8(source_folder() / "tests/data/cases/reference/contact.visibility.png"));
        };
        const json result = succeed(Words{"tune", "-o", "out/tuned.toml"} + scene +
                                    set({"shadow.depth_bias=40", "shadow.moment_bias=0.05", "shadow.bleed=0.9"}));
        EXPECT_LT(result.at("after").at("error"), 0.6 * result.at("before").at("error").get<double>()) << technique;
        EXPECT_EQ(result.at("after").at("depth_bias"),
                  read_scene_file(folder / "out/tuned.toml").shadow.depth_bias.value_or(-1));
        EXPECT_LT(
            error_of({"out/tuned.toml"}),
            1.1 * error_of(Words{"out/tuned.toml"} +
                           set({"shadow={depth_bias='auto', normal_bias='auto', moment_bias='auto', bleed='auto'}"})))
            << technique;
    }
}

TEST_F(Program, NoOptionIsIgnoredInSilence) {
    const std::string scene = case_scene("plates");
    const std::vector<std::pair<Words, Words>> unused{
        {{"--shaders", "."}, {"render", scene, "-o", "a.png"}},
        {{"--set", "shadow.blur=3"}, {"diff", "a.png", "b.png"}},
        {{"--size", "8x8"}, {"check", "."}},
        {{"--view", "error"}, {"score", scene, "a.png"}},
        {{"--device", "0"}, {"score", scene, "a.png"}},
        {{"--camera", "main"}, {"cache"}},
        {{"--time", "1"}, {"settings"}},
        {{"--threads", "1"}, {"devices"}},
        {{"--light", "sun"}, {"bake", scene}},
        {{"--size", "8x4"}, {"bake", scene}},
        {{"--view", "error"}, {"compare", scene, "-o", "report"}},
        {{"--crop", "0,0,4,4"}, {"bench", scene}},
        {{"--rebake"}, {"render", scene, "-o", "a.png"}},
        {{"--camera", "main"}, {"render", scene, "-o", "a.png", "--all-cameras"}},
        {{"--time", "1"}, {"info", scene, "--time", "2"}}};
    for (const auto& [option, command] : unused) {
        expect_refusal(option + command, 2, option[0]);
        expect_refusal(command + option, 2, option[0]);
    }
    const json capture = succeed({"--size", "8x4", "--time", "2", "info", scene, "--view", "error"}).at("capture");
    EXPECT_EQ(capture, json::parse(R"({"camera": "main", "size": [8, 4], "time": 2, "view": "error"})"));
}

TEST_F(Program, TheSettingsPageIsUpToDate) {
    EXPECT_EQ(read_file(source_folder() / "docs/settings.md"), run({"settings"}).output)
        << "Run: build/gnomon settings > docs/settings.md";
}

TEST_F(Program, CacheShowsAndClearsTheBakesAlone) {
    EXPECT_EQ(succeed({"cache"}).at("bakes"), 0);
    const Words bake = Words{"bake", case_scene("contact")} + quick_bake;
    succeed(bake);
    const nlohmann::json shown = succeed({"cache"});
    const Path cache = shown.at("folder").get<std::string>();
    EXPECT_EQ(shown.at("bakes"), 1);
    EXPECT_EQ(shown.at("bytes"), std::filesystem::directory_iterator(cache)->file_size());
    write_file(cache / "notes.txt", "mine");
    EXPECT_EQ(succeed({"cache", "--clear"}).at("removed_bytes"), shown.at("bytes"));
    EXPECT_EQ(read_file(cache / "notes.txt"), "mine");
    EXPECT_EQ(succeed(bake).at("cached"), false);
}

TEST_F(Program, TheLimitsOfTheSettingsPageAreThoseEnforced) {
    const std::string page = run({"settings"}).output;
    const auto with = [](const std::string& setting) { return Words{"info", case_scene("contact"), "--set", setting}; };
    for (const auto& [key, stated, most] : {std::tuple("light.0.size", "| 0 to 90 for a directional light", 90),
                                            {"bake.max_texels", "| 256 to 268435456 |", 268'435'456}}) {
        EXPECT_THAT(page, testing::HasSubstr(stated));
        succeed(with(fmt::format("{}={}", key, most)));
        expect_refusal(with(fmt::format("{}={}", key, most + 1)), 1, std::to_string(most));
    }
}

TEST_F(Program, TheCommandsPageNamesEveryOption) {
    for (const std::string command : {"", "render", "bake", "compare", "score", "sweep", "check", "tune", "bench",
                                      "info", "diff", "cache", "settings"}) {
        std::string page = read_file(source_folder() / "docs/commands.md");
        const Path own_page = source_folder() / "docs" / (command + ".md");
        if (std::filesystem::exists(own_page)) page += read_file(own_page);
        std::istringstream help(run_shell("gnomon " + command + " --help").output);
        for (std::string word; help >> word;) {
            if (!word.starts_with("--")) continue;
            word = word.substr(0, word.find_first_not_of("-abcdefghijklmnopqrstuvwxyz"));
            EXPECT_NE(page.find(word), std::string::npos) << word;
        }
    }
}

TEST_F(Program, TuneReplacesOnlyItsOwnUneditedFileAndLeavesBakeAutomatic) {
    const Words tune = Words{"tune", case_scene("contact"), "-o", "tuned.toml", "--size", "32x18"} + quick_bake +
                       set({"light.0.bake=auto", "shadow.technique=pcf"});
    const std::string own = "# The user's own scene.\nformat = 1\n";
    folder.write("tuned.toml", own);
    expect_refusal(tune, 1, "not written over");
    EXPECT_EQ(read_file(folder / "tuned.toml"), own);

    std::filesystem::remove(folder / "tuned.toml");
    succeed(tune);
    succeed(tune);
    EXPECT_EQ(read_scene_file(folder / "tuned.toml").lights.at(0).bake, LightBake::automatic);
    folder.write("tuned.toml", read_file(folder / "tuned.toml") + "# An edit.\n");
    expect_refusal(tune, 1, "not written over");
}

}  // namespace
}  // namespace gnomon::test
