#include <set>

#include "core/image_io.h"
#include "program.h"
#include "support/gltf_builder.h"

namespace gnomon::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* town = R"(format = 1
model = [
    {file = "plane.obj", scale = 6, position = [10000, 0, 0]},
    {file = "box.obj", position = [9999, 0.5, 0], scale = [-1, 1, 1]},
    {file = "box.obj", position = [10000, 0.2, 2], scale = 0.4, cast_shadows = false},
    {file = "lattice.obj", position = [10001, 1, 1], rotation = [70, 0, 0]},
    {file = "box.obj", position = [10001, 1.5, -1], scale = 0.5, dynamic = true, spin = [0, 40, 0]},
    {file = "sample.glb", position = [9998, 0, -1], scale = 0.6, cameras = false},
]
light = [{name = "sun", direction = [0.5, -0.7, 0.4], size = 2}]
camera = [{position = [10001, 3, 5], target = [10000, 0.5, 0]}]
sky = {image = "sky.exr"}
shadow = {resolution = 256, max_distance = 5}
bake = {texels_per_metre = 6, samples = 8, bounces = 1}
capture = {size = [160, 90], time = 0.4}
)";

/// Starts with a scene that has a sheet, a cut-out, a mirrored model, a skin, a lamp and a sky image, 10 km away.
class Export : public Program {
protected:
    Export() {
        fs::copy(source_folder() / "tests/data/cases", folder / "source");
        folder.write("source/town.toml", town);
        folder.write("source/sample.glb", sample_gltf().glb());
        folder.write("source/sky.exr",
                     encode_exr(Image<vec4>({4, 2}, vec4(0.3, 0.4, 0.9, 1)), Channels::rgb, ExrPrecision::half));
    }

    /// Exports, moves the folder, deletes the source, and expects the same pictures.
    void expect_round_trip(const Words& assignments) {
        succeed(Words{"render", "source/town.toml", "-o", "before.png"} + set(assignments));
        succeed(Words{"bake", "source/town.toml", "-o", "first"} + set(assignments));
        fs::rename(folder / "first", folder / "baked");
        fs::remove_all(folder / "source");
        const nlohmann::json again = succeed({"bake", "baked/scene.toml"});
        EXPECT_EQ(again.at("seconds").at("unwrap"), 0);
        EXPECT_EQ(again.at("cached"), true);
        succeed({"render", "baked/scene.toml", "-o", "after.png"});
        EXPECT_LT(difference("before.png", "after.png"), 0.02);
    }

    /// Writes a floor of 2 x 2 m, over which the second UV set runs with X and Z.
    void write_floor() {
        GltfBuilder file;
        nlohmann::json mesh;
        mesh["primitives"][0] = {{"mode", 5},
                                 {"attributes",
                                  {{"POSITION", file.floats("VEC3", {-1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0, 1})},
                                   {"TEXCOORD_1", file.floats("VEC2", {0, 0, 0, 1, 1, 0, 1, 1})}}}};
        file.add("nodes", {{"mesh", file.add("meshes", mesh)}});
        folder.write("floor.glb", file.glb());
    }
};

TEST_F(Export, RendersTheSameWithoutBakingOrItsSource) {
    expect_round_trip({});
    const Image<vec4> page = picture("baked/lightmap-0.exr");
    const Image<vec4> mask = picture("baked/shadowmask-0.png");
    ASSERT_EQ(mask.size(), page.size());
    for (size_t index = 0; index < page.pixels.size(); ++index)
        ASSERT_NEAR(mask.pixels[index].r, page.pixels[index].a, 0.003);
}

TEST_F(Export, RendersTheSameFromSeveralGreyPagesOfBytes) {
    expect_round_trip({"bake.max_atlas_size=64", "bake.texels_per_metre=12", "bake.hdr=false", "bake.color=false"});
    const Image<vec4> page = picture("baked/lightmap-2.png");
    EXPECT_TRUE(std::ranges::all_of(page.pixels, [](const vec4& texel) { return texel.r == texel.b; }));
}

TEST_F(Export, TheFrozenExportOfFormat1StillLightsAsItDid) {
    const Path frozen = source_folder() / "tests/data/format1";
    const std::string scene = to_utf8(frozen / "export/scene.toml");
    EXPECT_EQ(succeed({"bake", scene}).at("seconds").at("unwrap"), 0);
    for (const std::string view : {"lightmap", "shadowmask"}) {
        succeed({"render", scene, "--view", view, "-o", "again.png"});
        EXPECT_LT(difference("again.png", to_utf8(frozen / ("export." + view + ".png"))), 0.05) << view;
    }
}

TEST_F(Export, TheExportThatRelease11WroteKeepsItsLampsMasks) {
    const Path frozen = source_folder() / "tests/data/format1/lamps";
    const std::string scene = to_utf8(frozen / "export/scene.toml");
    EXPECT_EQ(succeed({"bake", scene}).at("seconds").at("unwrap"), 0);
    for (const std::string lamp : {"bulb", "spot"}) {
        succeed({"render", scene, "--view", "shadowmask", "--light", lamp, "-o", "again.png"});
        EXPECT_LT(difference("again.png", to_utf8(frozen / (lamp + ".png"))), 0.1) << lamp;
    }
}

TEST_F(Export, CarriesTheFineMaskBesideItsPages) {
    const Words mask_view{"--view", "shadowmask"};
    const Words pages = set({"bake.max_atlas_size=32"});
    succeed(Words{"render", "source/town.toml", "-o", "before.png"} + mask_view + pages);
    succeed(Words{"bake", "source/town.toml", "-o", "baked"} + pages);
    EXPECT_EQ(picture("baked/lightmap-1.fine_shadowmask.png").size(), 4 * picture("baked/lightmap-1.exr").size());
    succeed(Words{"render", "baked/scene.toml", "-o", "after.png"} + mask_view);
    EXPECT_LT(difference("before.png", "after.png"), 0.01);
    succeed(Words{"render", "baked/scene.toml", "-o", "alpha.png"} + mask_view + set({"bake.mask_detail=1"}));
    EXPECT_GT(difference("before.png", "alpha.png"), 0.1);

    folder.write("baked/lightmap-0.fine_shadowmask.png", read_file(folder / "baked/shadowmask-0.png"));
    expect_refusal({"bake", "baked/scene.toml"}, 1, "must be 2 or 4 times");
    succeed(Words{"bake", "source/town.toml", "-o", "baked"} + pages + set({"bake.mask_detail=1"}));
    succeed({"bake", "baked/scene.toml"});
}

TEST_F(Export, LeavesOutTheMaskWhenAsked) {
    expect_round_trip({"bake.shadowmask=false"});
    EXPECT_FALSE(fs::exists(folder / "baked/shadowmask-0.png"));
}

TEST_F(Export, NeverSpoilsItsSourceOrAnEarlierExport) {
    succeed({"bake", "source/town.toml", "-o", "baked"});
    expect_refusal({"bake", "baked/scene.toml", "-o", "baked"}, 1, "is not written over");
    const std::string page = read_file(folder / "baked/lightmap-0.exr");
    fs::remove(folder / "baked/probes.json");
    fs::create_directory(folder / "baked/probes.json");
    EXPECT_EQ(run({"bake", "source/town.toml", "-o", "baked", "--set", "light.sun.intensity=9"}).status, 1);
    EXPECT_EQ(read_file(folder / "baked/lightmap-0.exr"), page);
}

TEST_F(Export, ReplacesAnEarlierExportButNotAUsersSceneFile) {
    folder.write("source/scene.toml", town);
    expect_refusal({"bake", "source/box.obj", "-o", "source"}, 1, "no export made this file");
    EXPECT_EQ(read_file(folder / "source/scene.toml"), town);
    succeed({"bake", "source/town.toml", "-o", "baked"});
    succeed({"bake", "source/town.toml", "-o", "baked", "--set", "shadow.fade=0.125"});
    EXPECT_THAT(read_file(folder / "baked/scene.toml"), HasSubstr("fade = 0.125"));
}

TEST_F(Export, FailsWhereItsSceneGlbWouldReplaceTheModel) {
    const std::string model = sample_gltf().glb();
    folder.write("mine/scene.glb", model);
    expect_refusal({"bake", "mine/scene.glb", "-o", "mine"}, 1, "scene.glb: the scene is read from this file");
    EXPECT_EQ(read_file(folder / "mine/scene.glb"), model);
    EXPECT_FALSE(fs::exists(folder / "mine/scene.toml"));
}

TEST_F(Export, AnFbxKeepsItsTexturesLampsAndAnimation) {
    fs::copy(source_folder() / "tests/data/blender/yard.fbx", folder / "source");
    folder.write("source/town.toml", R"(format = 1
        model = [{file = "yard.fbx"}]
        bake = {texels_per_metre = 4, samples = 8, bounces = 1}
        capture = {size = [160, 90], time = 0.4})");
    expect_round_trip({});
}

TEST_F(Export, KeepsASkyDome) {
    folder.write("source/heavens.mtl", "newmtl sky\nKe 1 0.1 0.1\n");
    folder.write("source/heavens.obj",
                 "mtllib heavens.mtl\nusemtl sky\nv 0 40 0\nv 40 -9 0\nv 0 -9 40\nv -40 -9 0\nv 0 -9 -40\n"
                 "f 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 2\n");
    folder.write("source/town.toml", R"(format = 1
        model = [{file = "box.obj", position = [100, 0, 0]}, {file = "heavens.obj", position = [100, 0, 0]}]
        camera = [{position = [100, 0, 4], target = [100, 1, 0]}]
        bake = {texels_per_metre = 4, samples = 8, bounces = 1}
        capture = {size = [64, 36]})");
    expect_round_trip({});
    EXPECT_EQ(succeed({"info", "baked/scene.toml"}).at("sky_domes").size(), 1);
    succeed({"render", "baked/scene.toml", "-o", "linear.exr"});
    EXPECT_LT(glm::distance(vec3(picture("linear.exr").at(2, 2)), vec3(1, 0.1, 0.1)), 0.005);
}

TEST_F(Export, KeepsADynamicObjWhoseVerticesAreFarFromItsOrigin) {
    folder.write("source/far.obj",
                 "v 500000.01 0 5000000.01\nv 500000.01 0 5000000.21\nv 500000.21 0 5000000.01\nf 1 2 3\n");
    folder.write("source/town.toml", R"(format = 1
        model = [{file = "plane.obj"}, {file = "far.obj", position = [-500000, 0.2, -5000000], dynamic = true}]
        light = [{direction = [1, -1, 0]}]
        camera = [{position = [0.1, 0.8, 0.3], target = [0.1, 0, 0]}]
        bake = {texels_per_metre = 4, samples = 8, bounces = 1}
        capture = {size = [64, 36]})");
    expect_round_trip({});
}

TEST_F(Export, LeavesNothingOfAnEarlierOneAndAllOfTheUsersFiles) {
    const auto names_in = [&](const std::string& name) {
        std::set<std::string> names;
        for (const auto& entry : fs::directory_iterator(folder / name)) names.insert(to_utf8(entry.path().filename()));
        return names;
    };
    const Words small = Words{"bake", "source/box.obj"} + quick;
    succeed(small + Words{"-o", "fresh"});
    succeed({"bake", "source/town.toml", "-o", "baked", "--set", "bake.max_atlas_size=32"});
    std::set<std::string> wanted = names_in("fresh");
    wanted.insert({"notes.txt", "dynamic-7.glb", "sky.png"});
    for (const std::string name : {"notes.txt", "dynamic-7.glb", "sky.png", ".gnomon-0.partial/lightmap-0.exr"})
        folder.write("baked/" + name, "mine");
    succeed(small + Words{"-o", "baked"});
    EXPECT_EQ(names_in("baked"), wanted);

    fs::copy(source_folder() / "tests/data/format1/export", folder / "unlisted");
    EXPECT_THAT(run(small + Words{"-o", "unlisted"}).errors, HasSubstr("is not written over"));

    folder.write("baked/probes.json", "mine");
    EXPECT_THAT(run({"bake", "source/town.toml", "-o", "baked"}).errors, HasSubstr("probes.json: no export made"));
    EXPECT_EQ(read_file(folder / "baked/probes.json"), "mine");
}

TEST_F(Export, KeepsAModelsOwnUvsSoThatItsFileNeedsNoChange) {
    write_floor();
    folder.write("own.toml", R"(format = 1
        model = [{file = "floor.glb", lightmap_uv = "own", texel_scale = 4}, {file = "source/box.obj", scale = 0.5, position = [0.3, 0.25, 0]}]
        light = [{direction = [-1, -1, 0.5]}]
        camera = [{position = [0, 5, 0], target = [0, 0, 0], up = [0, 0, -1], ortho_height = 2}]
        capture = {size = [64, 64], view = "shadowmask"})");
    succeed({"render", "own.toml", "-o", "baked.png"});
    succeed({"bake", "own.toml", "-o", "baked"});
    succeed({"render", "own.toml", "-o", "imported.png", "--set", "model.0.lightmap=baked/lightmap-0.exr", "--set",
             "bake.mask_detail=4"});
    EXPECT_LT(picture("baked.png").at(24, 38).r, 0.05);
    EXPECT_LT(difference("baked.png", "imported.png"), 0.05);
}

TEST_F(Export, ATurnedSunDoesNotShowTheOldMask) {
    const Words far_shade = Words{"--view", "visibility"} + set({"shadow.max_distance=0.5"});
    const Words turned = far_shade + set({"light.sun.direction=[-0.6,-0.5,0.2]"});
    succeed({"bake", "source/town.toml", "-o", "baked"});
    succeed(Words{"render", "baked/scene.toml", "-o", "old.png"} + far_shade);
    succeed(Words{"render", "source/town.toml", "-o", "right.png"} + turned);
    EXPECT_THAT(run(Words{"render", "baked/scene.toml", "-o", "new.png"} + turned).errors,
                HasSubstr("baked for another"));
    EXPECT_LT(difference("new.png", "right.png"), 0.5 * difference("old.png", "right.png"));
}

TEST_F(Export, LightmapsFromElsewhereMixWithModelsThatNeedBaking) {
    write_floor();
    Image<Rgba8> mask({32, 32}, Rgba8(255));
    for (int index = 0; index < 32 * 16; ++index) mask.pixels[index] = Rgba8(0);  // The half towards -Z.
    folder.write("mask.png", encode_png(mask, Channels::grey));
    folder.write("light.png", encode_png(Image<Rgba8>({3, 3}, Rgba8(188, 0, 0, 255)), Channels::rgb));
    folder.write("light.exr", encode_exr(Image<vec4>({5, 9}, vec4(0, 4, 0, 0.25)), Channels::rgba, ExrPrecision::half));
    folder.write("mixed.toml", R"(format = 1
        model = [{file = "floor.glb", position = [-2, 0, 0], lightmap = "light.png", lightmap_scale = 2, shadowmask = "mask.png"},
                 {file = "floor.glb"},
                 {file = "floor.glb", position = [2, 0, 0], lightmap = "light.exr"}]
        light = [{direction = [0, -1, 0]}]
        sky = {color = [0, 0, 0.5]}
        camera = [{position = [0, 5, 0], target = [0, 0, 0], up = [0, 0, -1], ortho_height = 2}]
        capture = {size = [60, 20]})");
    succeed({"render", "mixed.toml", "--view", "lightmap", "-o", "light-view.exr"});
    succeed({"render", "mixed.toml", "--view", "shadowmask", "-o", "mask-view.exr"});
    const Image<vec4> light = picture("light-view.exr");
    for (const int x : {0, 19}) {
        EXPECT_LT(glm::distance(vec3(light.at(x, 10)), vec3(1.006, 0, 0)), 0.01);
        EXPECT_LT(glm::distance(vec3(light.at(20 + x, 10)), vec3(0, 0, 0.5)), 0.01);
        EXPECT_LT(glm::distance(vec3(light.at(40 + x, 10)), vec3(0, 4, 0)), 0.01);
    }
    const Image<vec4> shade = picture("mask-view.exr");
    EXPECT_NEAR(shade.at(10, 3).r, 0, 0.01);
    EXPECT_NEAR(shade.at(10, 16).r, 1, 0.01);
    EXPECT_NEAR(shade.at(30, 10).r, 1, 0.01);
    EXPECT_NEAR(shade.at(50, 10).r, 0.25, 0.01);
}

TEST_F(Export, ALightmapNeedsASecondUvSet) {
    expect_refusal(Words{"bake", "source/box.obj"} + set({"model.0.lightmap=source/lattice.png"}), 1,
                   "no second UV set");
}

}  // namespace
}  // namespace gnomon::test
