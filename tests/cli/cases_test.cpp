// The small scenes of tests/data/cases, each about one known failure, against Cycles' pictures of them.
#include <fmt/format.h>

#include "program.h"
#include "settings/scene_file.h"
#include "support/scene_files.h"

namespace gnomon::test {
namespace {

/// A scene's scores in percent, as they were last measured.
struct Pin {
    const char* scene;
    double error, leak, acne;
};

void PrintTo(const Pin& pin, std::ostream* stream) {  // NOLINT(readability-identifier-naming): GoogleTest's name
    *stream << fmt::format(R"({{"{}", {:.3f}, {:.3f}, {:.3f}}},)", pin.scene, pin.error, pin.leak, pin.acne);
}

/// A better score fails too, since a pin that is left too high would hide a later loss. The margin is for rounding.
bool is_near(double measured, double pinned) {
    return std::abs(measured - pinned) <= 0.01 + 0.01 * pinned;
}

/// The settings that differ from the scene file's, and the scores under them.
using Case = std::tuple<Words, Pin>;

class Cases : public Program, public testing::WithParamInterface<Case> {
protected:
    /// The mask does not depend on the bounces, so they are left out.
    void render(const std::string& file, const Words& options) const {
        const auto& [settings, pin] = GetParam();
        succeed(Words{"render", case_scene(pin.scene), "--view", "visibility", "--size", "640x360", "-o", file} +
                set(Words{"bake.samples=1", "bake.bounces=0", "bake.denoiser=none"} + settings) + options);
    }

    void expect_its_score(const std::string& file) const {
        const Pin& pin = std::get<Pin>(GetParam());
        const Path reference =
            source_folder() / "tests/data/cases/reference" / fmt::format("{}.visibility.png", pin.scene);
        const nlohmann::json score = succeed({"diff", file, to_utf8(reference)});
        const Pin measured{pin.scene, score.at("error"), score.at("leak"), score.at("acne")};
        EXPECT_TRUE(is_near(measured.error, pin.error) && is_near(measured.leak, pin.leak) &&
                    is_near(measured.acne, pin.acne))
            << "The error, leak or acne has moved. If that is meant, replace the row\n    "
            << testing::PrintToString(pin) << "\nwith\n    " << testing::PrintToString(measured);
    }
};

using Variants = Cases;

TEST_P(Cases, KeepTheirScoreUnderBothProfiles) {
    for (const std::string profile : {"software", "gpu"}) render(profile + ".png", {"--profile", profile});
    expect_its_score("software.png");
    EXPECT_LT(difference("gpu.png", "software.png"), 0.005);
}

TEST_P(Variants, KeepTheirScore) {
    render("v.png", {});
    expect_its_score("v.png");
}

auto under(const Words& settings, const std::vector<Pin>& pins) {
    return testing::Combine(testing::Values(settings), testing::ValuesIn(pins));
}

std::string name_of(const testing::TestParamInfo<Case>& info) {
    return std::get<Pin>(info.param).scene;
}

// clang-format off
const std::vector<Pin> default_pins{
    {"avenue", 0.286, 0.000, 0.002},
    {"bounce", 0.062, 0.000, 0.000},
    {"coarse_ball", 0.093, 0.000, 0.000},
    {"contact", 2.046, 0.000, 0.000},
    {"cutout", 0.224, 0.000, 0.000},
    {"far_fence", 0.722, 0.000, 0.000},
    {"far_shade", 0.155, 0.000, 0.000},
    {"isometric", 0.231, 0.000, 0.000},
    {"lamp_walker", 0.184, 0.000, 0.000},
    {"mirrored", 0.027, 0.000, 0.001},
    {"next_room", 0.391, 0.000, 0.000},
    {"open_sky", 0.000, 0.000, 0.000},
    {"overhead", 0.032, 0.000, 0.000},
    {"plates", 0.431, 0.000, 0.000},
    {"sealed_room", 0.000, 0.000, 0.000},
    {"sheet", 0.071, 0.000, 0.000},
    {"spot_fence", 3.114, 0.000, 0.000},
    {"telephoto", 0.456, 0.000, 0.000},
    {"tower", 2.085, 0.000, 0.000},
};
const std::vector<Pin> soft_pins{
    {"contact", 0.355, 0.000, 0.000},
    {"lamp_walker", 0.076, 0.000, 0.000},
    {"next_room", 0.173, 0.000, 0.000},
    {"spot_fence", 1.209, 0.000, 0.000},
    {"tower", 0.262, 0.000, 0.000},
};
const std::vector<Pin> cascade_pins{
    {"avenue", 0.286, 0.000, 0.002},
    {"contact", 2.162, 0.141, 0.000},
    {"cutout", 0.293, 0.000, 0.000},
    {"mirrored", 0.027, 0.000, 0.001},
    {"overhead", 0.029, 0.000, 0.000},
    {"plates", 0.389, 0.000, 0.000},
};
const std::vector<Pin> soft_cascade_pins{
    {"contact", 0.402, 0.042, 0.000},
    {"tower", 0.244, 0.000, 0.000},
};
// clang-format on

constexpr const char* soft = "shadow.technique=msm-soft";
constexpr const char* cascades = "shadow.layout=cascades";
INSTANTIATE_TEST_SUITE_P(Defaults, Cases, under({}, default_pins), name_of);
INSTANTIATE_TEST_SUITE_P(Soft, Variants, under({soft}, soft_pins), name_of);
INSTANTIATE_TEST_SUITE_P(Cascades, Variants, under({cascades}, cascade_pins), name_of);
INSTANTIATE_TEST_SUITE_P(SoftCascades, Variants, under({soft, cascades}, soft_cascade_pins), name_of);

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
