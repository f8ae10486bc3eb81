#include "cli/program.h"

namespace gnomon::test {
namespace {

using BareModel = Program;
using ToneCurves = Program;

std::string case_model(const std::string& name) {
    return to_utf8(source_folder() / "tests/data/cases" / name);
}

TEST_F(BareModel, ItsGroundTakesAClearShadowAndIsNeitherCountedNorExported) {
    const std::string box = case_model("box.obj");
    const Words small = Words{"--size", "160x90"} + set({"bake.samples=4"});
    succeed(Words{"render", box, "-o", "shaded.png"} + small);
    succeed(Words{"render", box, "-o", "with.png", "--view", "visibility"} + small);
    succeed(Words{"render", box, "-o", "without.png", "--view", "visibility", "--set", "ground=false"} + small);
    const Image<vec4> shaded = picture("shaded.png"), with = picture("with.png"), without = picture("without.png");
    float in_shadow = 0, shadow_pixels = 0;
    for (size_t pixel = 0; pixel < with.pixels.size(); ++pixel) {
        EXPECT_LT(shaded.pixels[pixel].g, 0.92F) << "The picture is washed out.";
        if (with.pixels[pixel].g > 0.01F || without.pixels[pixel].g < 0.99F) continue;
        in_shadow += shaded.pixels[pixel].g;
        ++shadow_pixels;
    }
    ASSERT_GT(shadow_pixels, 200);
    EXPECT_LT(in_shadow / shadow_pixels, 0.6F * shaded.at(2, 87).g);

    succeed({"render", "shaded.png.toml", "-o", "again.png"});
    EXPECT_EQ(difference("shaded.png", "again.png"), 0);
    EXPECT_EQ(succeed({"info", "shaded.png.toml", "--json"})["triangles"], 12);
    succeed({"bake", box, "-o", "baked", "--set", "bake.samples=1"});
    EXPECT_EQ(succeed({"info", "baked/scene.toml", "--json"})["triangles"], 12);
}

// The values are worked out by hand, from each curve's published formula.
TEST_F(ToneCurves, EachGivesItsKnownValueOnSurfacesAndTheSky) {
    const std::vector<std::tuple<std::string, double, float>> known{{"filmic", 0.5, 0.6154F}, {"none", 0.5, 0.5F},
                                                                    {"none", 2, 1.0F},        {"neutral", 0.5, 0.46F},
                                                                    {"neutral", 2, 0.96F},    {"agx", 0.18, 0.2145F}};
    for (const auto& [curve, radiance, shown] : known) {
        const Words scene = Words{"render", case_scene("open_sky"), "-o", "a.png"} + quick +
                            set({"light.0.intensity=0", "render.tone_curve=" + curve});
        succeed(scene + set({"sky.color=" + std::to_string(2 * radiance)}));  // The floor's albedo is a half.
        EXPECT_NEAR(picture("a.png").at(80, 45).g, srgb_from_linear(shown), 0.008) << curve;
        succeed(scene + set({"sky.color=" + std::to_string(radiance), "camera.0.target=[0,1000,100]"}));
        EXPECT_NEAR(picture("a.png").at(80, 45).g, srgb_from_linear(shown), 0.008) << curve;
    }
}

}  // namespace
}  // namespace gnomon::test
