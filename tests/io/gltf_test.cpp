#include "core/image_io.h"
#include "io/gltf/glb.h"
#include "io/gltf_fixture.h"
#include "scene/model/model_instance.h"
#include "scene/motion/dynamic_poses.h"
#include "scene/motion/motion.h"

namespace gnomon::test {
namespace {

using nlohmann::json;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Gltf, BinaryAndTextFormsAgreeHoweverTheyAreSaved) {
    file = sample_gltf();
    const Hash binary = open()->content;
    folder.write("Daten/größe a.bin", file.buffer);
    folder.write("c++.bin", file.buffer);
    for (const char* uri : {"Daten/gr%C3%B6%C3%9Fe%20a.bin", "daten\\Größe A.BIN", "c++.bin"}) {
        EXPECT_EQ(load("m.GLTF", "\xef\xbb\xbf" + file.gltf(uri))->content, binary) << uri;
    }
    EXPECT_THAT(warnings, ElementsAre());
    EXPECT_THAT(refusal("m.gltf", file.gltf("gone.bin")), HasSubstr("gone.bin"));
}

TEST_F(Gltf, ReadsBuffersFromDataUris) {
    // The floats 0 0 0, 1 0 0, 0 1 0, then no, one or two more bytes, so that each length of padding occurs.
    const std::string triangle =
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    for (const char* tail : {"", "/w==", "+/8="}) {
        const auto scene = load("m.gltf", file.gltf(triangle + tail));
        EXPECT_THAT(corners_of(*scene, placed_static_meshes(*scene).at(0)),
                    ElementsAre(is_at(0, 0, 0), is_at(1, 0, 0), is_at(0, 1, 0)));
    }
    EXPECT_THAT(refusal("m.gltf", file.gltf(triangle + "!")), HasSubstr("not base64"));
    EXPECT_THAT(refusal("m.gltf", file.gltf(triangle.substr(0, triangle.size() - 4))),
                HasSubstr("it has 33 bytes and needs 36"));
}

TEST_F(Gltf, UrisNeedNotBeEscapedProperly) {
    for (const auto& [name, uri] :
         {std::pair("100%.bin", "100%.bin"), {"5%4x.bin", "5%4x.bin"}, {"a b.bin", "a b.bin"}}) {
        folder.write(name, file.buffer);
        EXPECT_EQ(load("m.gltf", file.gltf(uri))->triangle_count, 1) << uri;
    }
}

TEST_F(Gltf, NodesComposeAndMirrorsKeepFrontsInFront) {
    node()["scale"] = {-2, 1, 1};
    file.add("nodes",
             {{"children", {0}}, {"translation", {0, 0, 5}}, {"rotation", {0, 0, std::sqrt(0.5), std::sqrt(0.5)}}});
    EXPECT_THAT(still_corners(), ElementsAre(is_at(0, 0, 5), is_at(-1, 0, 5), is_at(0, -2, 5)));
    EXPECT_THAT(placed_static_meshes(*open()).at(0).normals, Each(vec3(0, 0, 1)));
}

TEST_F(Gltf, OnlyTheDefaultSceneOpens) {
    file.add("nodes", {{"mesh", 0}, {"name", "second"}});
    file.document.update(json::parse(R"({"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}]})"));
    EXPECT_THAT(placed_static_meshes(*open()), ElementsAre(testing::Field(&Mesh::name, "m/second")));
}

TEST_F(Gltf, ReadsInterleavedQuantisedAndSparseAccessors) {
    const int view = file.view<int16_t>({7, 0, 0, 0, 7, 32767, 0, 0, 7, 0, -32768, 0});
    file.document["bufferViews"][view]["byteStride"] = 8;
    const json sparse{{"count", 1},
                      {"indices", {{"bufferView", file.view<uint8_t>({0})}, {"componentType", 5121}}},
                      {"values", {{"bufferView", file.view<int16_t>({0, 0, 32767})}}}};
    file.document["accessors"][0] = {{"bufferView", view}, {"byteOffset", 2}, {"componentType", 5122},
                                     {"normalized", true}, {"type", "VEC3"},  {"count", 3},
                                     {"sparse", sparse}};
    EXPECT_THAT(still_corners(), ElementsAre(is_at(0, 0, 1), is_at(1, 0, 0), is_at(0, -1, 0)));
}

TEST_F(Gltf, StripsAndFansWindOneWay) {
    for (const auto& [mode, order] : {std::pair(5, std::vector<uint16_t>{0, 1, 3, 2}), {6, {0, 1, 2, 3}}}) {
        primitive()["attributes"]["POSITION"] = file.floats("VEC3", {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0});
        primitive()["indices"] = file.shorts("SCALAR", order);
        primitive()["mode"] = mode;
        const Mesh mesh = placed_static_meshes(*open()).at(0);
        ASSERT_EQ(mesh.triangles.size(), 2);
        for (const uvec3& triangle : mesh.triangles) EXPECT_FLOAT_EQ(area_of(mesh, triangle).z, 0.5);
    }
    primitive()["mode"] = 1;
    EXPECT_THAT(message(), HasSubstr("no triangles"));
}

TEST_F(Gltf, ReadsMaterialsColoursAndASecondUvSet) {
    folder.write("leaf.png", encode_png(Image<Rgba8>({1, 1}, Rgba8(1, 2, 3, 4)), Channels::rgba));
    file.document.update(json::parse(R"({"images": [{"uri": "leaf.png"}, {"uri": "gone.png"}],
        "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}],
        "textures": [{"source": 0, "sampler": 0}, {"source": 1}],
        "materials": [{"alphaMode": "BLEND", "emissiveFactor": [1, 0.5, 0], "normalTexture": {"index": 1},
            "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
            "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1, "extensions":
                {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1.57079633, "scale": [0.5, 1]}}}}}]})"));
    primitive()["material"] = 0;
    primitive()["attributes"]["COLOR_0"] = file.floats("VEC3", {1, 0, 0, 0, 1, 0, 0, 0, 1});
    primitive()["attributes"]["TEXCOORD_1"] = file.floats("VEC2", {0, 0, 1, 0, 0, 1});
    const auto scene = open();
    const Material& material = scene->materials.at(0);
    const TextureUse& use = material.base_color_texture;
    EXPECT_TRUE(use.second_uv_set && use.nearest && use.wrap_u == Wrap::clamp && use.wrap_v == Wrap::mirror);
    EXPECT_THAT(dvec3(use.uv_transform * vec3(1, 0, 1), 0), is_at(0, 0.5, 0));
    EXPECT_EQ(material.emission, vec3(4, 2, 0));
    EXPECT_FALSE(material.double_sided);
    EXPECT_TRUE(shadow_opacity(material).is_translucent());
    EXPECT_EQ(placed_static_meshes(*scene).at(0).colors.at(1), vec4(0, 1, 0, 1));
    EXPECT_EQ(placed_static_meshes(*scene).at(0).second_uvs.at(2), vec2(0, 1));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("missing textures: gone.png")));
}

TEST_F(Gltf, InstancesLightsAndCamerasArePlacedWithTheModel) {
    file = sample_gltf();
    const auto scene = open({.position = {10, 0, 0}, .scale = dvec3(2)});
    ASSERT_EQ(placed_static_meshes(*scene).size(), 2);
    EXPECT_THAT(corners_of(*scene, placed_static_meshes(*scene)[1])[0], is_at(18, 0, 0));
    EXPECT_THAT(scene->lights.at(0).position, is_at(10, 0, 0));
    EXPECT_THAT(scene->lights.at(0).direction, is_at(0, 0, -1));
    EXPECT_DOUBLE_EQ(scene->lights.at(0).intensity, 4);
    EXPECT_NEAR(scene->lights.at(0).angle, 45, 1e-6);
    const Camera& camera = scene->cameras.at(0);
    EXPECT_THAT(camera.position, is_at(10, 2, 10));
    EXPECT_THAT(glm::normalize(camera.target - camera.position), is_at(0, 0, -1));
    EXPECT_TRUE(open({.lights = false})->lights.empty());
}

TEST_F(Gltf, VertexAlphaCutsTrianglesAway) {
    primitive()["material"] = file.add("materials", {{"alphaMode", "MASK"}});
    primitive()["attributes"]["COLOR_0"] = file.floats("VEC4", {1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0.6F});
    EXPECT_EQ(open()->triangle_count, 1);
    primitive()["attributes"]["COLOR_0"] = file.floats("VEC4", {1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0.4F});
    EXPECT_THAT(message(), HasSubstr("no triangles"));
}

TEST_F(Gltf, SpecularGlossinessBecomesTheSameMetalOrDielectric) {
    const auto converted = [&](const json& glossy) {
        file.document["materials"][0] = {{"extensions", {{"KHR_materials_pbrSpecularGlossiness", glossy}}}};
        primitive()["material"] = 0;
        return open()->materials.at(0);
    };
    const Material gold =
        converted({{"diffuseFactor", {0, 0, 0, 1}}, {"specularFactor", {1, 0.75, 0.25}}, {"glossinessFactor", 0.75}});
    EXPECT_THAT(dvec3(gold.base_color), is_at(1, 0.75, 0.25, 1e-4));
    EXPECT_THAT(dvec3(gold.metallic, gold.roughness, 0), is_at(1, 0.25, 0, 1e-4));
    const Material chalk = converted({{"diffuseFactor", {0.5, 0.25, 1, 1}}, {"specularFactor", {0, 0, 0}}});
    EXPECT_EQ(chalk.base_color, vec4(0.5, 0.25, 1, 1));
    EXPECT_EQ(chalk.metallic + chalk.specular, 0);

    // Glossy copper on the left, and rough green paint on the right. 56 is 4% in sRGB.
    for (const std::vector<Rgba8>& pixels :
         {std::vector<Rgba8>{{0, 0, 0, 255}, {20, 180, 40, 9}}, {{240, 160, 130, 200}, {56, 56, 56, 55}}}) {
        Image<Rgba8> image({2, 1});
        image.pixels = pixels;
        file.add("textures",
                 {{"source", file.add("images", {{"bufferView", file.add_view(encode_png(image, Channels::rgba))}})}});
    }
    const Material both =
        converted({{"diffuseTexture", {{"index", 0}}}, {"specularGlossinessTexture", {{"index", 1}}}});
    EXPECT_THAT(both.base_color_texture.image->pixels, ElementsAre(Rgba8(240, 160, 130, 255), Rgba8(20, 180, 40, 9)));
    EXPECT_THAT(both.metallic_roughness_texture.image->pixels,
                ElementsAre(Rgba8(255, 55, 255, 255), Rgba8(255, 200, 0, 255)));
    EXPECT_EQ(both.metallic * both.roughness, 1);
}

TEST_F(Gltf, Utf16IsNamed) {
    std::string wide;
    for (const char letter : file.gltf("a.bin")) wide += {letter, '\0'};
    for (const std::string& text : {wide, "\xff\xfe" + wide, '\0' + wide}) {
        EXPECT_THAT(refusal("m.gltf", text), HasSubstr("m.gltf: is UTF-16"));
    }
}

TEST_F(Gltf, IntegersMayHaveAZeroFraction) {
    node() = {{"mesh", 0.0}, {"name", "a\" 1.0"}, {"translation", {10.0, 1.05, 0}}};
    file.document["accessors"][0]["count"] = 3.0;
    EXPECT_THAT(still_corners()[0], is_at(10, 1.05, 0));
    EXPECT_EQ(placed_static_meshes(*open()).at(0).name, "m/a\" 1.0");
}

TEST_F(Gltf, ATelephotoCameraKeepsItsAngle) {
    node()["camera"] = file.add("cameras", {{"type", "perspective"}, {"perspective", {{"yfov", 0.005}}}});
    EXPECT_NEAR(open()->cameras.at(0).fov, 0.28648, 1e-5);
}

TEST_F(Gltf, AFileWhoseNameLooksEscapedIsFound) {
    folder.write("a%20b.bin", file.buffer);
    EXPECT_EQ(load("m.gltf", file.gltf("a%20b.bin"))->triangle_count, 1);
}

TEST_F(Gltf, NormalsThatLeanJustBehindACardStillPointUp) {
    primitive()["attributes"]["NORMAL"] = file.floats("VEC3", {0, 1, -0.1F, 0, 1, -0.1F, 0, 1, -0.1F});
    const Mesh card = placed_static_meshes(*open()).at(0);
    for (const vec3& normal : card.normals) EXPECT_THAT(dvec3(normal), is_at(0, 0.995, -0.0995, 1e-3));
}

TEST_F(Gltf, MetalIsNotGlassAndUnlitSurfacesDoNotGlow) {
    const auto material_of = [&](const char* text) {
        primitive()["material"] = file.add("materials", json::parse(text));
        const auto scene = open();
        return scene->materials.at(scene->static_instances.at(0).material);
    };
    EXPECT_FALSE(material_of(R"({"pbrMetallicRoughness": {"metallicFactor": 1},
        "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}})")
                     .is_glass());
    EXPECT_TRUE(material_of(R"({"pbrMetallicRoughness": {"metallicFactor": 0},
        "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}})")
                    .is_glass());
    EXPECT_EQ(material_of(R"({"emissiveFactor": [1, 0, 0], "extensions": {"KHR_materials_unlit": {}}})").emission,
              vec3(0));
}

TEST_F(Gltf, ALaterMinimumVersionIsRefused) {
    file.document["asset"] = {{"version", "2.1"}, {"minVersion", "2.1"}};
    EXPECT_THAT(message(), HasSubstr("needs glTF \"2.1\""));
}

TEST_F(Gltf, TrianglesWithNanAreLeftOutWithAWarning) {
    primitive()["attributes"]["POSITION"] =
        file.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, NAN, 0, 0, 1, 0, 0, 0, 1, 0});
    EXPECT_EQ(open()->triangle_count, 1);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("NaN")));
}

TEST_F(Gltf, BrokenFilesAreRefusedWithTheCause) {
    const GltfBuilder good = file;
    const auto with = [&](const char* pointer, const json& value) {
        file = good;
        file.document[json::json_pointer(pointer)] = value;
        return message();
    };
    EXPECT_THAT(with("/extensionsRequired/0", "EXT_future"), HasSubstr("EXT_future"));
    EXPECT_THAT(with("/asset/version", "1.0"), HasSubstr("only 2.0"));
    EXPECT_THAT(with("/nodes/0/children/0", 0), HasSubstr("cycle"));
    EXPECT_THAT(with("/nodes/0/mesh", 7), HasSubstr("there is no mesh 7"));
    EXPECT_THAT(with("/accessors/0/count", 6), HasSubstr("accessor 0 runs past the end"));
    EXPECT_THAT(with("/bufferViews/0/byteOffset", 8), HasSubstr("buffer view 0 runs past the end"));
    EXPECT_THAT(with("/accessors/0/count", 4'000'000'000), HasSubstr("over the limit"));
    EXPECT_THAT(with("/accessors/0/count", "three"), HasSubstr("accessor 0 has no count"));
    EXPECT_THAT(with("/bufferViews/0/byteStride", 1e18), HasSubstr("stride over 252"));
    EXPECT_THAT(with("/nodes/0/scale", {1, "2", 3}), HasSubstr("garbled transform"));
    EXPECT_THAT(with("/extras", json::parse(std::string(500, '[') + std::string(500, ']'))), HasSubstr("nests"));
    file = good;
    EXPECT_THAT(refusal("m.glb", file.glb().substr(0, 100)), HasSubstr("m.glb: is cut short"));
    EXPECT_THAT(refusal("m.gltf", file.gltf("a.bin").substr(0, 100)), HasSubstr("cut short"));
    primitive()["indices"] = file.shorts("SCALAR", {0, 1, 3});
    EXPECT_THAT(message(), HasSubstr("the index 3, but there are 3 vertices"));
}

TEST_F(Gltf, DeepHierarchiesAndInstancingBombsAreRefused) {
    const GltfBuilder good = file;
    for (int index = 0; index < 1024; ++index) file.add("nodes", {{"children", {index}}});
    EXPECT_THAT(message(), HasSubstr("limit of 1024 deep"));
    file = good;
    node()["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"] =
        file.add("accessors", {{"componentType", 5126}, {"type", "VEC3"}, {"count", 100'000'000}});
    EXPECT_THAT(message(), HasSubstr("100000000 triangles after instancing"));
}

}  // namespace
}  // namespace gnomon::test
