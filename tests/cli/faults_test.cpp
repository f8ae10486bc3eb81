// Small scenes that have been drawn wrongly. The first line of each file in tests/data/faults says what is right.
#include <algorithm>

#include "program.h"

namespace gnomon::test {
namespace {

class Faults : public Program {
protected:
    /// Visibility comes as PNG, whose alpha says which pixels of the truth count, and radiance as EXR.
    Image<vec4> render(const std::string& scene, const std::string& view, const Words& options = {}) const {
        const std::string name = view == "shaded" ? "picture.exr" : "picture.png";
        succeed(command(scene, view) + Words{"-o", name} + options);
        return picture(name);
    }

    static Words command(const std::string& scene, const std::string& view) {
        const Path file = source_folder() / "tests/data/faults" / (scene + ".toml");
        return {"render", to_utf8(file), "--view", view, "--size", "320x180"};
    }

    static float brightest(const vec3& color) { return std::max({color.r, color.g, color.b}); }

    static vec3 mean_of(const Image<vec4>& image) {
        dvec3 sum(0);
        for (const vec4& pixel : image.pixels) sum += dvec3(pixel);
        return sum / static_cast<double>(image.pixels.size());
    }

    /// The mean absolute difference, in percent.
    static double error(const Image<vec4>& seen, const Image<vec4>& right) {
        double sum = 0;
        int judged = 0;
        for (size_t i = 0; i < right.pixels.size(); ++i) {
            if (right.pixels[i].a <= 0.5) continue;
            sum += glm::dot(glm::abs(vec3(seen.pixels.at(i) - right.pixels[i])), vec3(1)) / 3;
            ++judged;
        }
        return 100 * sum / judged;
    }

    double error_of(const std::string& scene) const {
        return error(render(scene, "visibility"), render(scene, "reference"));
    }

    /// In percent of the twin's mean radiance.
    double difference_from_twin(const std::string& scene) const {
        const Image<vec4> twin = render(scene + "_twin", "shaded");
        return error(render(scene, "shaded"), twin) / (glm::dot(mean_of(twin), vec3(1)) / 3);
    }

    static auto lit_pixels(const Image<vec4>& seen) {
        return std::ranges::count_if(seen.pixels, [](const vec4& pixel) { return brightest(pixel) > 0.1; });
    }

    static int too_bright_pixels(const Image<vec4>& seen, const Image<vec4>& right) {
        int count = 0;
        for (size_t i = 0; i < right.pixels.size(); ++i)
            count += right.pixels[i].a > 0.5 && brightest(seen.pixels.at(i) - right.pixels[i]) > 0.4 ? 1 : 0;
        return count;
    }

    int too_bright_when_soft(const std::string& scene) const {
        const Words soft = set({"shadow.technique=msm-soft"});
        return too_bright_pixels(render(scene, "visibility", soft), render(scene, "reference", soft));
    }
};

TEST_F(Faults, ASheetWithReversedCopiesOfItsTrianglesCastsItsShadow) {
    EXPECT_LE(error_of("double_sheet"), 0.5);
}

TEST_F(Faults, GrassWhoseNormalsPointUpAgreesWithTheTruth) {
    EXPECT_LE(error_of("grass_up"), 3.5);
}

TEST_F(Faults, ABlendedTexturesAlphaIsItsOpacityInItsShadow) {
    const vec3 mean = mean_of(render("curtain", "visibility"));
    for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(mean[channel], 0.549, 0.03);
}

TEST_F(Faults, AMoverCastsAShadowFromALampThatNamesNoBake) {
    EXPECT_LE(difference_from_twin("lamp_mover"), 3);
}

TEST_F(Faults, AMoverCastsAShadowFromTheSunInTheSkysImage) {
    EXPECT_LE(difference_from_twin("sky_sun"), 1.5);
}

TEST_F(Faults, NoSunlightRunsAlongTheCornersOfARoomOfSinglePlanes) {
    EXPECT_LE(lit_pixels(render("paper_room", "visibility")), 30);
    EXPECT_LE(lit_pixels(render("paper_room", "visibility", set({"shadowmask.mode=off"}))), 200);
}

TEST_F(Faults, NorDoesItAlongAWallThatItGrazes) {
    for (const double aside : {0.01, 0.04, 0.09, 0.15}) {
        const std::string sun = fmt::format("light.sun.direction=[0.8,-0.6,{}]", -aside);
        EXPECT_LE(lit_pixels(render("paper_room", "visibility", set({sun}))), 30) << aside;
        EXPECT_LE(lit_pixels(render("paper_room", "visibility", set({sun, "shadowmask.mode=off"}))), 200) << aside;
    }
}

TEST_F(Faults, ALampHighOverARoofLightsNothingUnderIt) {
    EXPECT_LE(lit_pixels(render("lamp_over_roof", "visibility")), 30);
}

TEST_F(Faults, AHundredLampsInAClosedRoomLightNothingOutside) {
    EXPECT_LE(lit_pixels(render("sealed_lamps_100", "shaded")), 30);
}

TEST_F(Faults, APanelNearALampLeavesAnotherSoftShadowWhole) {
    EXPECT_LE(too_bright_when_soft("soft_lamp_hole"), 30);
}

TEST_F(Faults, ASoftShadowUnderAVeryLargeSunIsOnePiece) {
    EXPECT_LE(too_bright_when_soft("soft_big_sun"), 60);
}

TEST_F(Faults, FarShadowsStaySharpOnceTheSunHasMoved) {
    succeed(command("moved_sun", "visibility") + Words{"-o", "film.png", "--sequence", "2", "--fps", "2"});
    EXPECT_LE(error(picture("film-0001.png"), render("moved_sun", "reference", {"--time", "0.5"})), 1.6);
}

TEST_F(Faults, AFarMoverHasItsShadow) {
    EXPECT_LE(too_bright_pixels(render("far_mover", "visibility"), render("far_mover_twin", "reference")), 30);
}

}  // namespace
}  // namespace gnomon::test
