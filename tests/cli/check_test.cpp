#include "core/format.h"
#include "core/image_io.h"
#include "program.h"

namespace gnomon::test {
namespace {

/// A project with a model and two captures of it.
class CheckCommand : public Program {
protected:
    void SetUp() override {
        write_model(1);
        const Words render{"render", "project/roof.obj", "--size", "96x54", "-o"};
        succeed(render + Words{"project/shots/a.png", "--view", "realtime"});
        succeed(render + Words{"project/shots/deep/<b&c>.exr", "--view", "reference"});
    }

    void write_model(int roof_height) const {
        folder.write("project/roof.obj", fmt::format("v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nf 1 2 3 4\n"
                                                     "v -1 {0} -1\nv -1 {0} 1\nv 1 {0} 1\nf 5 6 7\n",
                                                     roof_height));
    }

    int status(const Words& options = {}) const { return run(Words{"check", "project"} + options).status; }
};

TEST_F(CheckCommand, AChangedModelFailsUntilItsPicturesAreUpdated) {
    const nlohmann::json captures = succeed({"check", "project"}).at("captures");
    ASSERT_EQ(captures.size(), 2);
    EXPECT_EQ(captures[0].at("file"), "project/shots/a.png");
    EXPECT_EQ(captures[1].at("error"), 0);

    write_model(2);
    const std::string before = read_file(folder / "project/shots/a.png");
    EXPECT_EQ(status({"-o", "report"}), 3);
    EXPECT_EQ(read_file(folder / "project/shots/a.png"), before);
    EXPECT_THAT(read_file(folder / "report/junit.xml"), testing::HasSubstr(R"(tests="2" failures="2" errors="0")"));
    for (const char* file : {"report/junit.xml", "report/index.html"})
        EXPECT_THAT(read_file(folder / file), testing::HasSubstr("shots/deep/&#60;b&#38;c&#62;.exr"));

    EXPECT_EQ(status({"--update"}), 0);
    EXPECT_NE(read_file(folder / "project/shots/a.png"), before);
    EXPECT_EQ(status(), 0);
}

TEST_F(CheckCommand, TheLargestDifferenceCatchesWhatTheMeanHides) {
    Image<vec4> stored = picture("project/shots/a.png");
    stored.at(0, 0) = vec4(0.5F);  // It was sky, and so white.
    folder.write("project/shots/a.png", encode_png(to_bytes(stored), Channels::rgb));
    EXPECT_EQ(status(), 3);
    EXPECT_EQ(status({"--max-error", "0.1"}), 0);
    EXPECT_EQ(status({"--max-error", "0.1", "--max-difference", "49"}), 3);
    EXPECT_EQ(status({"--max-difference", "51"}), 0);
}

TEST_F(CheckCommand, AMissingModelFailsAlthoughItIsStillWhereTheCaptureWasSaved) {
    std::filesystem::copy(folder / "project", folder / "clone", std::filesystem::copy_options::recursive);
    succeed({"check", "clone"});
    std::filesystem::remove(folder / "clone/roof.obj");
    const Outcome outcome = run({"check", "clone", "--update", "-o", "report"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, testing::HasSubstr("clone/roof.obj: is missing"));
    EXPECT_THAT(read_file(folder / "report/junit.xml"), testing::HasSubstr(R"(failures="0" errors="2")"));

    const Outcome rendered = run({"render", "clone/shots/a.png.toml", "-o", "again.png"});
    EXPECT_EQ(rendered.status, 0);
    EXPECT_THAT(rendered.errors, testing::HasSubstr("from where the capture was saved"));
}

TEST_F(CheckCommand, AnUpdateAcceptsAnEditedTechnique) {
    const std::string source = read_file(source_folder() / "shaders/techniques/vsm.glsl");
    folder.write("project/mine.glsl", source);
    succeed(Words{"render", "project/shots/a.png.toml", "-o", "project/mine.png"} +
            set({"shadow.technique=project/mine.glsl"}));
    folder.write("project/mine.glsl", source + "// Edited.\n");
    EXPECT_THAT(run({"check", "project"}).errors, testing::HasSubstr("has changed"));
    EXPECT_EQ(status({"--update"}), 0);
    EXPECT_THAT(run({"check", "project"}).errors, testing::Not(testing::HasSubstr("has changed")));
    std::filesystem::remove(folder / "project/mine.glsl");
    EXPECT_EQ(status(), 1);
}

TEST_F(CheckCommand, NothingPassesForLackOfAPicture) {
    std::filesystem::remove(folder / "project/shots/a.png");
    EXPECT_EQ(status(), 3);
    EXPECT_EQ(status({"--update"}), 0);
    EXPECT_EQ(picture("project/shots/a.png").size(), ivec2(96, 54));

    folder.write("project/shots/a.png.toml", "format = ");
    const Outcome outcome = run({"check", "project", "--json"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(nlohmann::json::parse(outcome.output).at("captures").at(1).at("passed"), true);
    folder.write("empty/notes.txt", "");
    expect_refusal({"check", "empty"}, 1, "nothing to check");
    expect_refusal({"check", "absent"}, 1, "cannot read");
}

}  // namespace
}  // namespace gnomon::test
