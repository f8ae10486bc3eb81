// `part` and keyed lights, through scene files, `info`, films and exports.
#include "core/files.h"
#include "core/format.h"
#include "program.h"
#include "support/gltf_builder.h"

namespace gnomon::test {
namespace {

using testing::ElementsAre;

class PartsAndKeys : public Program {
protected:
    PartsAndKeys() {
        GltfBuilder file;
        file.triangle_mesh();
        nlohmann::json& primitives = file.document["meshes"][0]["primitives"];
        primitives.push_back({{"attributes", {{"POSITION", file.floats("VEC3", {0, 1, 0, 1, 1, 0, 0, 2, 0})}}}});
        primitives[0]["material"] = file.add("materials", {{"name", "Cloth"}, {"extras", {{"maker", 7}}}});
        primitives[1]["material"] = file.add("materials", {{"name", "Brass"}});
        for (const int x : {-2, -1, 0, 1})
            file.add("nodes", {{"name", fmt::format("Flag {}", x + 2)}, {"mesh", 0}, {"translation", {x, 0, 0}}});
        file.animate(3, "translation", {0, 1}, file.floats("VEC3", {1, 0, 0, 2, 0, 0}));
        file.document["animations"][0]["name"] = "Wave";
        folder.write("flags.glb", file.glb());
        folder.write("s.toml", R"(
            [[model]]
            file = "flags.glb"
            part = [{name = "Cloth", color = [1, 0, 0], roughness = 0.8, metalness = 0}, {name = "Brass", cast_shadows = false},
                    {name = "Flag 0", visible = false}, {name = "Flag 2", color = 0.5, metalness = 0}]
            [[light]]
            path = [{time = 0, direction = [0, -1, -1], intensity = 3}, {time = 1, color = [0, 1, 0]}, {time = 2, direction = [0, 1, -1]}]
            [[camera]]
            position = [0, 1, 4]
            target = [0, 1, 0]
            path = [{time = 0, fov = 50}, {time = 2, fov = 70}])");
    }
};

TEST_F(PartsAndKeys, InfoNamesPartsAndAnimations) {
    const nlohmann::json info = succeed({"info", "s.toml"});
    EXPECT_THAT(info.at("parts"), ElementsAre("Brass", "Cloth", "Flag 0", "Flag 1", "Flag 2", "Flag 3", "mesh 0"));
    EXPECT_THAT(info.at("animations"), ElementsAre("Wave"));
    EXPECT_EQ(info.at("triangles"), 6);
    expect_refusal({"info", "s.toml", "--set", "model.0.part=[{name='a', roughness=2}]"}, 1,
                   "part.roughness: must be a number from 0 to 1");
    expect_refusal({"info", "s.toml", "--set", "model.0.part=[{visible=false}]"}, 1, "each part needs a name");
    expect_refusal({"info", "s.toml", "--set", "camera.0.path=[{time=0, color=1}]"}, 1,
                   "not one of time, position, target, up, fov\n");
}

TEST_F(PartsAndKeys, HoldInASideFileAndInBothFormsOfAnExport) {
    succeed(Words{"render", "s.toml", "-o", "a.png"} + quick);
    succeed({"render", "a.png.toml", "-o", "again.png"});
    EXPECT_EQ(picture("again.png"), picture("a.png"));
    succeed(Words{"bake", "s.toml", "-o", "out"} + quick_bake);
    succeed(Words{"render", "out/scene.toml", "-o", "imported.png"} + quick);
    EXPECT_LT(difference("imported.png", "a.png"), 0.1);
    succeed(Words{"render", "s.toml", "-o", "glb.png"} + quick +
            set({"model=[{file='out/scene.glb', lights=false, cameras=false}]"}));
    EXPECT_LT(difference("glb.png", "a.png"), 0.1);
    EXPECT_THAT(read_file(folder / "out/scene.glb"),
                testing::AllOf(testing::HasSubstr(R"("castShadows":false)"), testing::HasSubstr(R"("maker":7)")));
}

TEST_F(PartsAndKeys, AFilmLosesTheBouncesOfASunThatHasSet) {
    folder.write("floor.obj", "v -9 0 9\nv 9 0 9\nv 9 0 -9\nv -9 0 -9\nv 9 9 -9\nv -9 9 -9\nf 1 2 3 4\nf 4 3 5 6\n");
    succeed(Words{"render", "s.toml", "-o", "f.png", "--sequence", "2", "--fps", "0.6"} + quick +
            set({"sky.color=0", "model=[{file='floor.obj'}]"}));
    EXPECT_GT(picture("f-0000.png").at(80, 80).g, 0.3);
    EXPECT_THAT(picture("f-0001.png").pixels, testing::Each(vec4(0, 0, 0, 1)));
}

}  // namespace
}  // namespace gnomon::test
