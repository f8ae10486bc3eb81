#include "settings/technique_file.h"

#include <gmock/gmock.h>

#include "core/error.h"
#include "core/find_file.h"
#include "settings/scene_file.h"
#include "support/folders.h"
#include "support/scene_files.h"

namespace gnomon {
namespace {

struct TechniqueFile : testing::Test {
    test::TempFolder folder;
    const std::string text =
        "// Prose.\n//! name = 'Mine'\n//! storage = 'rg32f'\n//! bleed = 0.1\n"
        "//! parameters.width = {default = 2, min = 0.5, max = 8, logarithmic = true, help = 'In texels.'}\n"
        "//! parameters.taps = {default = 4, min = 1, max = 9, integer = true}\nvoid code() {}\n";
    const Path file = absolute_path(folder.write("my own é.glsl", text));
    const std::string choose_it = "shadow.technique=" + to_utf8(file);

    static SceneDescription after(SceneDescription scene, const std::vector<std::string>& assignments) {
        for (const std::string& assignment : assignments) apply_override(scene, assignment);
        check_description(scene, "scene");
        return scene;
    }

    static auto fails_with(const std::string& part) { return testing::ThrowsMessage<Error>(testing::HasSubstr(part)); }
};

TEST_F(TechniqueFile, TheHeaderDeclaresIt) {
    const Technique technique = read_technique(file);
    EXPECT_EQ(technique.name, "my own é");
    EXPECT_EQ(technique.summary, "Mine");
    EXPECT_EQ(technique.storage, MapStorage::float32x2);
    EXPECT_EQ(technique.biases, (Biases{1.5, 0, 0, 0.1, {{"width", 2}, {"taps", 4}}}));
    ASSERT_EQ(technique.parameters.size(), 2U);
    EXPECT_EQ(technique.parameters[0].help, "In texels.");
    EXPECT_TRUE(technique.parameters[0].is_logarithmic && technique.parameters[1].is_integer);
}

TEST_F(TechniqueFile, EachBuiltInOneIsAlsoValidAsAUsersFile) {
    for (const Technique& built_in : techniques()) {
        const Technique copy = read_technique(test::source_folder() / "shaders" / source_name(built_in));
        EXPECT_EQ(copy.storage, built_in.storage);
        EXPECT_EQ(copy.biases, built_in.biases);
    }
}

TEST_F(TechniqueFile, ItIsTheSameAsWindowsSavesAndNamesIt) {
    const TechniqueRef plain(read_technique(file));
    std::string windows = "\xEF\xBB\xBF";
    for (const char letter : text) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    folder.write("my own é.glsl", windows);
    const Path scene = folder.write("scenes/a.toml", "shadow.technique = '..\\MY OWN É.GLSL'");
    EXPECT_EQ(read_scene_file(scene).shadow.technique, plain);
}

TEST_F(TechniqueFile, EachMistakeNamesTheFileAndLine) {
    const std::string start = "\n//! storage = 'depth'\n//! ";
    std::string many = start;
    for (size_t index = 0; index <= max_parameters; ++index) many += fmt::format("parameters.p{} = 1\n//! ", index);
    const std::vector<std::array<std::string, 2>> mistakes{
        {"void main() {}", ":1: a technique needs a header"},
        {"\n//! storage = 'rgb'", ":2: header.storage: must be one of none, depth"},
        {"\n//! storage = 'summed_area'", ":2: header.storage: summed_area needs soft"},
        {start + "blead = 0.1", ":3: header.blead: unknown key; did you mean \"bleed\""},
        {start + "bleed = 2", ":3: header.bleed: must be a number from 0 to 0.99"},
        {start + "Just words.", ":3: lines that start with //! are TOML"},
        {start + "parameters.a = 1", ":3: parameters.a: must be like"},
        {start + "parameters.a-b = {default = 1, min = 0, max = 2}", ":3: parameters.a-b: its name"},
        {start + "parameters.a = {default = 3, min = 0, max = 2}", ":3: parameters.a: default must lie"},
        {start + "parameters.a = {default = 1, min = 0, max = 2, logarithmic = true}", ":3: parameters.a: a log"},
        {start + "parameters.a = {default = 0.5, min = 0, max = 2, integer = true}", ":3: parameters.a: an integer"},
        {start + "\n/* */ // /*\n/* open", ":5: this comment is never closed"},
        {start + "\nvec4 encode_depth(float z, float near) {\nif (z > 0) {}\nreturn vec4(shadow.bleed); }",
         ":6: encode_depth runs while the map is made"},
        {many, ":3: parameters: a technique may have at most 16"},
        {std::string("\xFF\xFE/\0/\0", 6), ": is UTF-16"},
        {std::string((1 << 20) + 1, ' '), ": a technique's file may have at most 1 MB"},
    };
    for (const auto& mistake : mistakes)
        EXPECT_THAT([&] { read_technique(folder.write("bad.glsl", mistake[0])); }, fails_with("bad.glsl" + mistake[1]));
}

TEST_F(TechniqueFile, ParametersAreSetInAnyOrderAndChecked) {
    const SceneDescription scene = after({}, {"shadow.parameters.width=3", choose_it});
    EXPECT_EQ(biases_of(scene.shadow).parameters, (Parameters{{"width", 3}, {"taps", 4}}));
    EXPECT_EQ(after(scene, {"shadow.parameters.width=auto"}).shadow.parameters, Parameters());
    EXPECT_EQ(after(scene, {"shadow.technique=pcf"}).shadow.parameters, Parameters());
    EXPECT_EQ(after({}, overrides_between({}, scene)), scene);

    EXPECT_THAT([&] { after(scene, {"shadow.parameters.wide=3"}); }, fails_with("it has width, taps"));
    EXPECT_THAT([&] { after(scene, {"shadow.parameters.width=9"}); },
                fails_with("width: must be a number from 0.5 to 8"));
    EXPECT_THAT([&] { after(scene, {"shadow.parameters.taps=1.5"}); }, fails_with("must be a whole number"));
    EXPECT_THAT([&] { after({}, {"shadow.parameters.width=3"}); }, fails_with("msm has no parameters"));
    const Path wrong = folder.write("a.toml", "[shadow]\ntechnique = 'my own é.glsl'\n[shadow.parameters]\ntaps = 0");
    EXPECT_THAT([&] { read_scene_file(wrong); }, fails_with("a.toml:4: shadow.parameters.taps: must be"));
}

TEST_F(TechniqueFile, ASideFileOutlastsChangesToIt) {
    const SceneDescription scene = after(
        {}, {choose_it, "shadow.parameters={width=8, taps=2}", "shadow.layout=pages", "shadow.dynamic_distance=80"});
    const Path side = folder.write("shots/a.png.toml", side_file_text(scene, folder / "shots"));
    EXPECT_THAT(read_file(side), testing::HasSubstr("technique = \"../my own é.glsl\""));
    EXPECT_EQ(read_scene_file(side).shadow, scene.shadow);
    EXPECT_FALSE(read_scene_file(side).shadow.technique_has_changed.is_set);

    folder.write("my own é.glsl", "//! storage = 'depth'\n//! parameters.width = {default = 1, min = 0, max = 4}");
    EXPECT_TRUE(read_scene_file(side).shadow.technique_has_changed.is_set);
    EXPECT_EQ(read_scene_file(side).shadow.parameters, (Parameters{{"width", 4}}));

    std::filesystem::remove(file);
    EXPECT_THAT([&] { after(read_scene_file(side), {}); }, fails_with("my own é.glsl: cannot read"));
    EXPECT_EQ(after(read_scene_file(side), {"shadow.technique=pcf"}).shadow.technique->name, "pcf");
}

}  // namespace
}  // namespace gnomon
