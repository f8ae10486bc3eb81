// The lamps' masks and the direction of baked light, in reports and exports.
#include "core/image_io.h"
#include "program.h"

namespace gnomon::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* yard = R"(format = 1
model = [
    {file = "plane.obj", scale = 8, position = [1000, 0, 0]},
    {file = "box.obj", position = [1000, 0.5, 0]},
    {file = "metal.obj", position = [1002, 0.01, 1]},
]
light = [
    {name = "a", type = "point", bake = "indirect", position = [998, 2, 0.1], intensity = 50},
    {name = "b", type = "spot", bake = "indirect", position = [1002, 3, 0], direction = [-1, -3, 0], angle = 80, intensity = 50},
    {name = "c", type = "point", bake = "indirect", position = [1000, 2, 2], intensity = 50},
    {name = "d", type = "point", bake = "indirect", position = [1000, 2, -2], intensity = 50},
    {name = "faint", type = "point", bake = "indirect", position = [1001, 2, 1], intensity = 0.01},
    {name = "baked", type = "point", bake = "all", position = [1002, 2, -1], intensity = 50},
]
camera = [{position = [1001, 5, 6], target = [1000, 0, 0]}]
shadow = {max_distance = 1}
bake = {texels_per_metre = 4, samples = 8, bounces = 1, max_atlas_size = 32}
render = {exposure = -3}
capture = {size = [128, 72]}
)";

class LampMasks : public Program {
protected:
    LampMasks() {
        fs::copy(source_folder() / "tests/data/cases", folder / "source");
        folder.write("source/yard.toml", yard);
        folder.write("source/metal.mtl", "newmtl metal\nKd 1 1 1\nPm 1\nPr 0.3\n");
        folder.write("source/metal.obj",
                     "mtllib metal.mtl\nusemtl metal\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nv -1 0 -1\nf 1 2 3 4\n");
    }
};

TEST_F(LampMasks, InfoAndBakeSayWhichLampsFallBackAndWhere) {
    for (const std::string command : {"info", "bake"}) {
        const nlohmann::json masks = succeed({command, "source/yard.toml"}).at("lamp_masks");
        EXPECT_EQ(masks.at("lamps"), 5);
        const nlohmann::json& worst = masks.at("fallbacks").at(0);
        EXPECT_EQ(worst.at("light"), "faint");
        EXPECT_GT(worst.at("share"), 30);
        EXPECT_NEAR(worst.at("bounds").at(1).at(0), 1004, 0.1);
        EXPECT_THAT(run({command, "source/yard.toml"}).output, HasSubstr("faint: "));
    }
    const nlohmann::json four = succeed(Words{"info", "source/yard.toml"} + set({"light.a.bake=all"})).at("lamp_masks");
    EXPECT_TRUE(four.at("fallbacks").empty());
}

TEST_F(LampMasks, AnExportCarriesThemAndTheDirectionAndSurvivesEditsToItsLamps) {
    succeed({"bake", "source/yard.toml", "-o", "baked"});
    EXPECT_EQ(nlohmann::json::parse(read_file(folder / "baked/lamp_masks.json")).at("lamps").at(2).at("name"), "c");
    succeed({"render", "source/yard.toml", "-o", "before.png"});
    succeed({"render", "baked/scene.toml", "-o", "after.png"});
    EXPECT_LT(difference("before.png", "after.png"), 0.02);
    succeed(Words{"render", "baked/scene.toml", "-o", "flat.png"} + set({"bake.directional=false"}));
    EXPECT_GT(difference("before.png", "flat.png"), 0.1);

    // Without the first lamp, every id moves down by one.
    const Words mask_of_c{"--view", "shadowmask", "--light", "c"};
    succeed(Words{"render", "source/yard.toml", "-o", "mask.png"} + mask_of_c);
    succeed(Words{"render", "baked/scene.toml", "-o", "renumbered.png"} + mask_of_c + set({"light.a.bake=off"}));
    EXPECT_LT(difference("mask.png", "renumbered.png"), 0.01);

    const Words moved = mask_of_c + set({"light.c.position=[1001.5,2,-1]"});
    succeed(Words{"render", "source/yard.toml", "-o", "rebaked.png"} + moved);
    EXPECT_THAT(run(Words{"render", "baked/scene.toml", "-o", "stale.png"} + moved).errors, HasSubstr("light.c: "));
    EXPECT_LT(difference("rebaked.png", "stale.png"), difference("mask.png", "stale.png") / 4);

    folder.write("baked/lamp_masks.json", R"({"format": 1, "lamps": [{"type": "point"}]})");
    expect_refusal({"bake", "baked/scene.toml"}, 1, "lamp_masks.json: not a list of lamps");
}

}  // namespace
}  // namespace gnomon::test
