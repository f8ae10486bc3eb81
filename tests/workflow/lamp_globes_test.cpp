#include <gmock/gmock.h>

#include "support/folders.h"
#include "workflow/open_scene.h"

namespace gnomon {
namespace {

class LampGlobes : public testing::Test {
protected:
    /// An octahedron round the lamp. Its first four faces are its lower half.
    void add_shell(double radius, int faces = 8) {
        obj += fmt::format("v {0} 0 0\nv 0 0 {0}\nv -{0} 0 0\nv 0 0 -{0}\nv 0 -{0} 0\nv 0 {0} 0\n", radius);
        for (int face = 0; face < faces; ++face)
            obj += fmt::format("f {} {} {}\n", face % 4 - 6, (face + 1) % 4 - 6, face / 4 - 2);
    }

    double size_with(const std::string& keys = "", const std::vector<std::string>& overrides = {}) const {
        folder.write("lamp.obj", obj);
        const Path file = folder.write("lamp.toml", "[[model]]\nfile = 'lamp.obj'\n[[light]]\ntype = 'point'\n" + keys);
        return open_scene(file, overrides).description.lights.back().size;
    }

    test::TempFolder folder;
    std::string obj = "v -4 -2 -4\nv 0 -2 4\nv 4 -2 -4\nf 1 2 3\n";
};

TEST_F(LampGlobes, ALampTakesInABulbAndTheGlobeRoundIt) {
    add_shell(0.1);
    EXPECT_EQ(size_with(), 0.11);
    add_shell(0.2);
    EXPECT_EQ(size_with(), 0.22);
    EXPECT_EQ(size_with("position = [0, 3, 0]"), 0.05);
    EXPECT_EQ(size_with("position = [0, 3, 0]", {"light.0.position=[0,0,0]"}), 0.22);
}

TEST_F(LampGlobes, AGivenSizeStays) {
    add_shell(0.1);
    EXPECT_EQ(size_with("size = 0.05"), 0.05);
    EXPECT_EQ(size_with("", {"light.0.size=0.01"}), 0.01);
}

TEST_F(LampGlobes, AnOpenShadeCastsItsShadowUntilACeilingClosesIt) {
    add_shell(0.2, 4);
    EXPECT_EQ(size_with("position = [0, -0.001, 0]"), 0.05);
    obj += "v -4 0 -4\nv 0 0 4\nv 4 0 -4\nf -3 -2 -1\n";
    EXPECT_EQ(size_with("position = [0, -0.001, 0]"), 0.22);
}

TEST_F(LampGlobes, ARoomStaysShut) {
    add_shell(0.6);
    EXPECT_EQ(size_with(), 0.05);
    add_shell(0.4);
    EXPECT_EQ(size_with("[[camera]]\nposition = [0.1, 0.1, 0]"), 0.05);
}

}  // namespace
}  // namespace gnomon
