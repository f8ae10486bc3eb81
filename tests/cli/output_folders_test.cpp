// No command loses a file of the user's, or an earlier output, to a name that it chooses itself.
#include <map>

#include "core/format.h"
#include "program.h"
#include "support/gltf_builder.h"

namespace gnomon::test {
namespace {

namespace fs = std::filesystem;
using FolderContent = std::map<std::string, std::string>;

class OutputFolders : public Program {
protected:
    const Words small = Words{case_scene("plates"), "--size", "32x18"} +
                        set({"bake.texels_per_metre=1", "bake.samples=1", "bake.bounces=0"});
    const Words compare = Words{"compare", "--techniques", "msm"} + small;
    const Words sweep = Words{"sweep", "--vary", "shadow.bleed=0,0.5"} + small;
    const Words check{"check", "shots"};
    const Words bake = Words{"bake"} + small;

    void make_shots() const { succeed(Words{"render", "-o", "shots/a.png", "--view", "realtime"} + small); }

    FolderContent content_of(const std::string& name) const {
        FolderContent files;
        for (const auto& entry : fs::directory_iterator(folder / name))
            files[to_utf8(entry.path().filename())] = read_file(entry.path());
        return files;
    }

    /// With no such device, a command that got as far as drawing would fail for that reason instead.
    void expect_early_refusal(Words command, const std::string& output, const std::string& name) const {
        if (command != bake) command = command + Words{"--device", "absent"};
        const FolderContent before = content_of(output);
        expect_refusal(command + Words{"-o", output}, 1, name + ": no ");
        EXPECT_EQ(content_of(output), before);
    }
};

TEST_F(OutputFolders, AUsersFileStopsTheCommandBeforeItsWork) {
    make_shots();
    const std::vector<std::pair<Words, Words>> outputs{
        {compare, {"index.html", "compare.json"}},
        {sweep, {"sweep.csv", "sweep.json", "sweep.svg", "sweep.png", "1-0_5.png", "0-0.png.toml"}},
        {check, {"index.html", "junit.xml"}},
        {bake, {"scene.toml", "scene.glb", "preview.html", "lightmap-0.exr"}}};
    for (const auto& [command, names] : outputs) {
        for (const std::string& name : names) {
            const std::string output = command.front() + " with " + name;
            folder.write(fmt::format("{}/{}", output, name),
                         name.ends_with(".png") ? read_file(folder / "shots/a.png") : "mine");
            expect_early_refusal(command, output, name);
        }
    }
    EXPECT_EQ(succeed({"cache"}).at("bakes"), 0);
}

TEST_F(OutputFolders, EachReplacesItsOwnFilesButNotWhatTookTheirPlace) {
    make_shots();
    for (const auto& [command, name] :
         {std::pair(compare, "index.html"), {sweep, "sweep.csv"}, {sweep, "sweep.png"}, {check, "index.html"}}) {
        fs::remove_all(folder / "out");
        folder.write("out/notes.txt", "mine");
        succeed(command + Words{"-o", "out"});
        const std::string file = std::string("out/") + name;
        folder.write(file, read_file(folder / file) + "earlier");
        succeed(command + Words{"-o", "out"});
        EXPECT_FALSE(read_file(folder / file).ends_with("earlier"));
        EXPECT_EQ(read_file(folder / "out/notes.txt"), "mine");
        if (command == compare) expect_early_refusal(check, "out", name);
        folder.write(file, "mine");
        expect_early_refusal(command, "out", name);
    }
}

TEST_F(OutputFolders, TheFilesOfRelease11AreKnown) {
    make_shots();
    // A line of each, as that release wrote it.
    const std::vector<std::pair<Words, FolderContent>> outputs{
        {compare,
         {{"index.html", "<title>a.obj: shadow techniques against ray-traced truth</title>\n"},
          {"compare.json", "  \"stretched_distance\": 50.0,\n"}}},
        {sweep,
         {{"sweep.csv", "shadow.fade,error,leak,acne,frame_ms,bytes,file\r\n"},
          {"sweep.json", "  \"bakes\": 1,\n  \"traces\": 1,\n"},
          {"sweep.svg", "<title>Error, leak, acne, time and memory against shadow.fade</title>\n"},
          {"sweep.png", "\x89PNG\r\n"}}},
        {check,
         {{"index.html", "<p class=\"brand\">Gnomon check</p>\n"},
          {"junit.xml", "<testsuites name=\"gnomon check\" tests=\"1\" failures=\"0\">\n"}}}};
    for (const auto& [command, files] : outputs) {
        for (const auto& [name, text] : files) folder.write(command.front() + "/" + name, text);
        succeed(command + Words{"-o", command.front()});
        for (const auto& [name, text] : files) EXPECT_NE(content_of(command.front()).at(name), text);
    }
}

TEST_F(OutputFolders, AnExportThatCannotMakeItsSceneGlbFailsAndLeavesTheEarlierOne) {
    succeed(bake + Words{"-o", "out"});
    const FolderContent before = content_of("out");
    GltfBuilder damaged = sample_gltf();
    damaged.document["animations"][0]["samplers"].push_back("a word");  // Unused, so only copying the file finds it.
    folder.write("damaged.glb", damaged.glb());
    const Outcome outcome = run(Words{"bake", "damaged.glb", "-o", "out"} + quick);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, testing::HasSubstr("scene.glb cannot be made"));
    EXPECT_EQ(outcome.output, "");
    EXPECT_TRUE(content_of("out") == before);
}

}  // namespace
}  // namespace gnomon::test
