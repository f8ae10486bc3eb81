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

    /// Turns a profile of radii and heights about the y axis. Four sides make a box.
    void add_turned(const std::vector<dvec2>& profile, int sides = 24) {
        for (size_t ring = 0; ring < profile.size(); ++ring) {
            for (int i = 0; i < sides; ++i) {
                const double angle = 2 * std::numbers::pi * i / sides;
                const dvec2 at = profile[ring].x * dvec2(std::cos(angle), std::sin(angle));
                obj += fmt::format("v {} {} {}\n", at.x, profile[ring].y, at.y);
            }
            for (int i = 0; i < sides && ring > 0; ++i) {
                const int next = (i + 1) % sides;
                obj += fmt::format("f {} {} {} {}\n", i - 2 * sides, next - 2 * sides, next - sides, i - sides);
            }
        }
    }

    /// From its bottom, in 12 rings up to its top.
    void add_sphere(double radius, int first = 0, int last = 12, double stretch = 1) {
        std::vector<dvec2> profile;
        for (int ring = first; ring <= last; ++ring) {
            const double angle = std::numbers::pi * ring / 12;
            profile.emplace_back(ring % 12 == 0 ? 0 : radius * std::sin(angle), -stretch * radius * std::cos(angle));
        }
        add_turned(profile);
    }

    void add_prism(double radius, double bottom, double top, int sides) {
        add_turned({{0, bottom}, {radius, bottom}, {radius, top}, {0, top}}, sides);
    }

    void add_level(double y) { add_turned({{0, y}, {500, y}}, 4); }

    /// Leaves only a far floor. The shapes that follow have this material.
    void start_over(const std::string& material = "Kd 0.8 0.8 0.8") {
        folder.write("lamp.mtl", "newmtl m\n" + material + "\n");
        obj = "mtllib lamp.mtl\n";
        add_level(-100);
        obj += "usemtl m\n";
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
    EXPECT_EQ(size_with(), 0.101);
    add_shell(0.2);
    EXPECT_EQ(size_with(), 0.202);
    EXPECT_EQ(size_with("position = [0, 3, 0]"), 0.05);
    EXPECT_EQ(size_with("position = [0, 3, 0]", {"light.0.position=[0,0,0]"}), 0.202);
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
    EXPECT_EQ(size_with("position = [0, -0.001, 0]"), 0.202);
}

TEST_F(LampGlobes, ARoundGlobeOfAnySizeGivesTheLampItsRadius) {
    for (const double radius : {0.1, 0.6, 2.0, 30.0}) {
        start_over();
        add_sphere(radius);
        EXPECT_NEAR(size_with(), 1.01 * radius, 1e-6);
        EXPECT_NEAR(size_with(fmt::format("position = [{}, 0, 0]", radius / 4)), 1.32 * radius, 0.07 * radius);
        add_sphere(1.05 * radius);
        EXPECT_NEAR(size_with(), 1.06 * radius, 0.006 * radius) << "with an outer face";
    }
}

TEST_F(LampGlobes, ALargeGlobeMayBeOvalOrHoldFittingsOrBeClosedByACeiling) {
    start_over();
    add_sphere(2, 0, 12, 1.5);
    EXPECT_NEAR(size_with(), 3.3, 0.01);
    start_over();
    add_sphere(2);
    add_sphere(0.1);
    add_prism(0.1, -4, -0.3, 8);
    add_level(-2.1);
    EXPECT_EQ(size_with(), 2.02) << "a bulb, a stem, and a floor just below";
    start_over();
    add_sphere(2, 0, 7);
    const std::string bowl = obj;
    add_level(0.3);
    EXPECT_EQ(size_with(), 2.02);
    obj = bowl;
    add_level(1);
    EXPECT_EQ(size_with(), 0.05) << "light leaves between the bowl and the ceiling";
}

TEST_F(LampGlobes, ABoxOfAnySizeStaysShutUnlessItGlows) {
    for (const double half : {0.15, 1.5, 20.0}) {
        start_over();
        add_prism(std::sqrt(2) * half, -half, half, 4);
        EXPECT_EQ(size_with(), 0.05) << half;
        start_over("Ke 1 1 1");
        add_prism(std::sqrt(2) * half, -half, half, 4);
        EXPECT_NEAR(size_with(), 1.01 * std::sqrt(3) * half, 0.01 * half);
    }
}

TEST_F(LampGlobes, ASmallLanternNeedNotBeRound) {
    add_prism(0.15, -0.2, 0.2, 6);
    EXPECT_NEAR(size_with(), 0.2525, 0.001);
}

TEST_F(LampGlobes, RoundRoomsStayShut) {
    start_over();
    add_prism(2, -4, 4, 24);
    EXPECT_EQ(size_with(), 0.05) << "a tower";
    start_over();
    add_sphere(4, 4);
    add_level(-2);
    EXPECT_EQ(size_with(), 0.05) << "a dome";
    start_over();
    add_sphere(4);
    add_turned({{1.2, -1}, {1.5, -1}});
    EXPECT_EQ(size_with(), 0.05) << "furnished";
    obj.clear();
    add_sphere(50);
    add_prism(1, -4, -3, 4);
    EXPECT_EQ(size_with(), 0.05) << "a shell round the whole scene";
}

TEST_F(LampGlobes, AShellThatHoldsACameraIsARoom) {
    add_shell(0.4);
    EXPECT_EQ(size_with("[[camera]]\nposition = [0.1, 0.1, 0]"), 0.05);
    start_over();
    add_sphere(2, 0, 12, 1.5);
    EXPECT_EQ(size_with("[[camera]]\nposition = [0, 2.8, 0.1]"), 0.05);
    EXPECT_NEAR(size_with("[[camera]]\nposition = [2.8, 0, 0]"), 3.3, 0.01);
}

}  // namespace
}  // namespace gnomon
