// Holds the example, and so the shadow library, to Gnomon's own cascades.
#include <gmock/gmock.h>

#include <cstdlib>

#include "core/error.h"
#include "core/image_io.h"
#include "support/folders.h"

namespace gnomon {
namespace {

class ExampleEngine : public testing::Test {
public:
    ExampleEngine() {
        std::filesystem::copy(test::source_folder() / "examples/engine", folder.path());
        std::filesystem::create_symlink(test::build_folder() / "gnomon", folder / "gnomon");
        std::filesystem::create_symlink(test::build_folder() / "example_engine", folder / "example");
    }

    /// In the folder, with a display. Its number is unlike those of the tests that start at the same time.
    bool run(const std::string& script) const {
        folder.write("script", script);
        const std::string command = fmt::format(
            "cd '{}' && XDG_CACHE_HOME=$PWD/cache xvfb-run -n $((200 + $$ % 5000)) -a sh -e script >log 2>&1",
            to_utf8(folder.path()));
        return std::system(command.c_str()) == 0;
    }

    std::string log() const { return read_file(folder / "log"); }

    /// The mean difference, and the share of pixels that differ by over a quarter. Both in percent.
    dvec2 difference(const std::string& first, const std::string& second) const {
        const Image<Rgba8> a = decode_image(read_file(folder / first), first);
        const Image<Rgba8> b = decode_image(read_file(folder / second), second);
        EXPECT_EQ(a.size(), b.size());
        dvec2 sum(0);
        for (size_t i = 0; i < a.pixels.size(); ++i) {
            const double step = std::abs(a.pixels[i].r - b.pixels.at(i).r) / 255.0;
            sum += dvec2(step, step > 0.25 ? 1 : 0);
        }
        return 100.0 * sum / static_cast<double>(a.pixels.size());
    }

    void expect_gnomons(const std::string& example, const std::string& gnomon) const {
        const dvec2 found = difference(example, gnomon);
        EXPECT_LT(found.x, 0.2) << example;
        EXPECT_LT(found.y, 0.05) << example;
    }

    test::TempFolder folder;
};

TEST_F(ExampleEngine, GivesGnomonsVisibilityAtTheDefaultsAndWithOtherSettings) {
    ASSERT_TRUE(run(R"(
        both() {
            name=$1; shift
            ./example --capture $name.png "$@"
            ./gnomon render scene.toml --view visibility -o $name-gnomon.png --set bake.samples=1 "$@"
        }
        both own
        both biased --set shadow.depth_bias=6 --set shadow.normal_bias=6 --set shadow.moment_bias=1e-3 --set shadow.bleed=0.5
        both acne --set shadow.depth_bias=-1
        both coarse --set shadow.resolution=256 --set shadow.blur=9 --set shadow.max_distance=25 --set shadow.fade=0.6
    )")) << log();
    for (const std::string name : {"own", "biased", "acne", "coarse"}) {
        expect_gnomons(name + ".png", name + "-gnomon.png");
        if (name == "own") continue;
        EXPECT_GT(difference(name + ".png", "own.png").x, 0.3) << name << " must change the picture";
    }
}

TEST_F(ExampleEngine, ShowsAUsersOwnModelByTheManualsSteps) {
    // Single planes with no materials. The wall is seen from its back, and the roof lies past the fade.
    folder.write("my yard.obj",
                 "v -20 0 -90\nv -20 0 15\nv 20 0 15\nv 20 0 -90\nf 1 2 3 4\n"
                 "v -9 0 -50\nv -9 6 -50\nv -3 6 -46\nv -3 0 -46\nf 5 6 7 8\n"
                 "v -6 4 -70\nv -6 4 -55\nv 2 4 -55\nv 2 4 -70\nf 9 10 11 12\n");
    ASSERT_TRUE(run(R"(
        sed -i 's/avenue.obj/my yard.obj/' scene.toml
        ./gnomon bake scene.toml -o mine --obj --set bake.samples=1
        ./example mine --capture mine.png
        ./gnomon render scene.toml --view visibility -o gnomon.png --set bake.samples=1
        ./gnomon render scene.toml --view visibility -o unmasked.png --set shadowmask.mode=off --set bake.samples=1
    )")) << log();
    expect_gnomons("mine.png", "gnomon.png");
    EXPECT_GT(difference("mine.png", "unmasked.png").y, 0.1) << "the mask must show";
}

TEST_F(ExampleEngine, ASliderChangesTheShadowsThatAScreenshotSaves) {
    ASSERT_TRUE(run(R"(
        timeout 120 ./example --view visibility --set shadow.resolution=256 >said &
        timeout 60 xdotool search --sync --onlyvisible --name 'Moment shadows' windowmove 0 0 windowfocus
        shoot() {
            for attempt in $(seq 100); do
                grep -q screenshot-$1 said && return
                test $((attempt % 20)) != 1 || xdotool key F12
                sleep 0.3
            done
            false
        }
        xdotool mousemove 600 400
        shoot 1
        xdotool mousemove 24 70 mousedown 1
        count=$(($(wc -l <said) + 1))
        shoot $count
        shoot $((count + 1))
        shoot $((count + 2))
        cp screenshot-$((count + 2)).png unbiased.png
        kill $!
    )")) << log();
    EXPECT_GT(difference("screenshot-1.png", "unbiased.png").x, 1) << "with no bias there is acne";
}

TEST_F(ExampleEngine, BadInputIsOneClearLine) {
    for (const auto& [arguments, message] : {std::pair{"--set shadow.blur=4", "blur: must be odd\n"},
                                             {"--set shadow.bleed=much", "not a number"},
                                             {"nowhere", "nowhere/static.obj: cannot be read"}}) {
        EXPECT_FALSE(run(fmt::format("./example --capture out.png {}", arguments)));
        EXPECT_THAT(log(), testing::HasSubstr(message));
    }
    EXPECT_FALSE(std::filesystem::exists(folder / "out.png"));
}

}  // namespace
}  // namespace gnomon
