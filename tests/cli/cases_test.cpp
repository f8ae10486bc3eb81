// The small scenes of tests/data/cases, each about one known failure, against Cycles' pictures of them.
#include <fmt/format.h>

#include "program.h"
#include "settings/scene_file.h"

namespace gnomon::test {
namespace {

struct Case {
    const char* name;
    double error;  // In percent, as it is now. A change that improves it should lower this.
    const char* setting = "shadow.technique=msm";
};

class Cases : public Program, public testing::WithParamInterface<Case> {
protected:
    /// The mask does not depend on the bounces, so they are left out.
    void render(const std::string& file, const Words& options) const {
        succeed(Words{"render", case_scene(GetParam().name), "--view", "visibility", "--size", "640x360", "-o", file} +
                set({"bake.samples=1", "bake.bounces=0", "bake.denoiser=none", GetParam().setting}) + options);
    }

    void expect_its_score(const std::string& file) const {
        const Path reference =
            source_folder() / "tests/data/cases/reference" / fmt::format("{}.visibility.png", GetParam().name);
        const nlohmann::json score = succeed({"diff", file, to_utf8(reference)});
        // The margin is for other drivers' rounding and sample patterns.
        EXPECT_LE(score.at("error"), 1.08 * GetParam().error + 0.03);
        EXPECT_LE(score.at("leak"), 0.25);
        EXPECT_LE(score.at("acne"), 0.15);
    }
};

using Variants = Cases;

std::string name_of(const testing::TestParamInfo<Case>& info) {
    return info.param.name;
}

void PrintTo(const Case& tested, std::ostream* stream) {  // NOLINT(readability-identifier-naming): GoogleTest's name
    *stream << tested.setting;
}

TEST_P(Cases, KeepTheirScoreUnderBothProfiles) {
    for (const std::string profile : {"software", "gpu"}) render(profile + ".png", {"--profile", profile});
    expect_its_score("software.png");
    EXPECT_LT(difference("gpu.png", "software.png"), 0.005);
}

TEST_P(Variants, KeepTheirScore) {
    render("v.png", {});
    expect_its_score("v.png");
}

INSTANTIATE_TEST_SUITE_P(All, Cases,
                         testing::Values(Case{"avenue", 0.31}, Case{"bounce", 0.06}, Case{"coarse_ball", 0.06},
                                         Case{"contact", 2.05}, Case{"cutout", 0.40}, Case{"far_fence", 0.72},
                                         Case{"far_shade", 0.16}, Case{"isometric", 0.74}, Case{"mirrored", 0.03},
                                         Case{"open_sky", 0}, Case{"overhead", 0.05}, Case{"plates", 0.33},
                                         Case{"sealed_room", 0}, Case{"sheet", 0.07}, Case{"telephoto", 0.31},
                                         Case{"tower", 2.04}),
                         name_of);

constexpr const char* soft = "shadow.technique=msm-soft";
INSTANTIATE_TEST_SUITE_P(Soft, Variants, testing::Values(Case{"contact", 0.49, soft}, Case{"tower", 0.43, soft}),
                         name_of);

INSTANTIATE_TEST_SUITE_P(Lamps, Cases,
                         testing::Values(Case{"lamp_walker", 0.17}, Case{"next_room", 0.37}, Case{"spot_fence", 2.86}),
                         name_of);
INSTANTIATE_TEST_SUITE_P(SoftLamps, Variants,
                         testing::Values(Case{"lamp_walker", 0.12, soft}, Case{"next_room", 0.24, soft},
                                         Case{"spot_fence", 1.82, soft}),
                         name_of);

constexpr const char* cascades = "shadow.layout=cascades";
INSTANTIATE_TEST_SUITE_P(Cascades, Variants,
                         testing::Values(Case{"avenue", 0.31, cascades}, Case{"contact", 2.18, cascades},
                                         Case{"cutout", 0.29, cascades}, Case{"mirrored", 0.19, cascades},
                                         Case{"overhead", 0.03, cascades}, Case{"plates", 0.39, cascades}),
                         name_of);

constexpr const char* soft_cascades = R"(shadow={technique="msm-soft", layout="cascades"})";
INSTANTIATE_TEST_SUITE_P(SoftCascades, Variants,
                         testing::Values(Case{"contact", 0.40, soft_cascades}, Case{"tower", 0.24, soft_cascades}),
                         name_of);

SceneDescription transformed(SceneDescription scene, double scale, const dvec3& offset) {
    for (ModelPlacement& model : scene.models) {
        model.position = model.position * scale + offset;
        model.scale *= scale;
    }
    for (Camera& camera : scene.cameras) {
        camera.position = camera.position * scale + offset;
        camera.target = camera.target * scale + offset;
    }
    scene.shadow.max_distance *= scale;
    scene.bake.texels_per_metre /= scale;
    return scene;
}

TEST_F(Program, AScenesSizeAndDistanceFromTheOriginDoNotChangeItsPicture) {
    SceneDescription scene = read_scene_file(case_scene("mirrored"));
    scene.capture.size = {240, 135};
    scene.shadow.max_distance = 12;  // Puts the fade in the middle of the picture.
    scene.bake = {.texels_per_metre = 4, .samples = 16};
    const auto render = [&](const std::string& name, double scale, const dvec3& offset) {
        folder.write("scene.toml", scene_file_text(transformed(scene, scale, offset), folder.path()));
        for (const std::string view : {"shaded", "visibility"}) {
            succeed({"render", "scene.toml", "--view", view, "-o", name + view + ".png"});
            EXPECT_LT(difference(name + view + ".png", "plain" + view + ".png"), 0.2) << name << " " << view;
        }
    };
    render("plain", 1, dvec3(0));
    render("tiny", 0.01, dvec3(0));
    render("huge", 1000, dvec3(0));
    render("distant", 1, {10'000, 300, -10'000});
}

}  // namespace
}  // namespace gnomon::test
