// The small scenes of tests/data/cases, each about one known failure, against Cycles' pictures of them.
#include "program.h"
#include "settings/scene_file.h"

namespace gnomon::test {
namespace {

class Cases : public Program, public testing::WithParamInterface<std::string> {
protected:
    /// The mask does not depend on the bounces, so they are left out.
    nlohmann::json scores(const Words& options) const {
        succeed(Words{"render", case_scene(GetParam()), "--view", "visibility", "--size", "640x360", "-o", "v.png"} +
                set({"bake.samples=1", "bake.bounces=0", "bake.denoiser=none"}) + options);
        return succeed({"diff", "v.png",
                        to_utf8(source_folder() / "tests/data/cases/reference" / (GetParam() + ".visibility.png"))});
    }
};

using CasesWithoutTheMask = Cases;
using CasesWithWidePenumbrae = Cases;

std::string name_of(const testing::TestParamInfo<std::string>& info) {
    return info.param;
}

TEST_P(Cases, MeetTheLimitsAtDefaultSettings) {
    const nlohmann::json result = scores({});
    const bool past_the_distance = GetParam() == "far_shade" || GetParam() == "sheet";
    EXPECT_LE(result.at("error"), past_the_distance ? 2 : 4);
    EXPECT_LE(result.at("leak"), 0.5);
    EXPECT_LE(result.at("acne"), GetParam() == "far_shade" ? 1.9 : 0.5);
}

TEST_P(CasesWithoutTheMask, MeetTheLimitsWithMomentsAlone) {
    const nlohmann::json result = scores(set({"shadowmask.mode=off", "shadow.max_distance=40"}));
    EXPECT_LE(result.at("error"), 4);
    EXPECT_LE(result.at("leak"), 3);
    EXPECT_LE(result.at("acne"), 1);
}

TEST_P(CasesWithWidePenumbrae, AreMatchedBySoftShadows) {
    const nlohmann::json result = scores(set({"shadow.technique=msm-soft"}));
    EXPECT_LE(result.at("error"), 1);
    EXPECT_LE(result.at("leak"), 1);
}

INSTANTIATE_TEST_SUITE_P(All, Cases,
                         testing::Values("avenue", "bounce", "contact", "cutout", "far_shade", "mirrored", "open_sky",
                                         "overhead", "plates", "sealed_room", "sheet", "tower"),
                         name_of);
INSTANTIATE_TEST_SUITE_P(All, CasesWithoutTheMask, testing::Values("overhead", "plates", "mirrored", "tower"), name_of);
INSTANTIATE_TEST_SUITE_P(All, CasesWithWidePenumbrae, testing::Values("contact", "tower"), name_of);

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
