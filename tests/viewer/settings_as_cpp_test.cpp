#include "viewer/settings/settings_as_cpp.h"

#include <gmock/gmock.h>

namespace gnomon::viewer {
namespace {

TEST(SettingsAsCpp, NameEveryValueAndLeaveOutAnotherTechniquesBiases) {
    SceneDescription scene;
    scene.shadow.layout = ShadowLayout::cascades;
    scene.shadow.depth_bias = 2.25;
    scene.shadowmask.mode = MaskMode::baked_only;
    EXPECT_EQ(settings_as_cpp(scene), R"(gnomon::shadows::Settings settings{
    .resolution = 1024,
    .samples = 4,
    .cascades = 4,
    .max_distance = 50,
    .fade = 0.2,
    .depth_bias = 2.25,
    .normal_bias = 0,
    .moment_bias = 6e-05,
    .bleed = 0.02,
    .blur = 5,
    .split = 0.5,
    .cascade_blend = 0.15,
    .shadowmask_mode = gnomon::shadows::MaskMode::baked_only,
};
)");
    scene.shadow.technique = "pcf";
    EXPECT_THAT(settings_as_cpp(scene), testing::StartsWith("// The library's technique is msm"));
    EXPECT_THAT(settings_as_cpp(scene), testing::HasSubstr(".depth_bias = 1.5,"));
}

}  // namespace
}  // namespace gnomon::viewer
