// What gltfpack and glTF Transform make of one model. scripts/make_compressed_models.py writes the files.
#include <nlohmann/json.hpp>

#include "core/ktx2.h"
#include "io/loading.h"
#include "scene/motion/motion.h"

namespace gnomon::test {
namespace {

class Compressed : public Loading {
protected:
    Compressed() { std::filesystem::copy(source_folder() / "tests/data/compressed", folder.path()); }

    nlohmann::json document(const std::string& name) const {
        return nlohmann::json::parse(read_file(folder / (name + ".gltf")));
    }
    std::shared_ptr<const Scene> open(const nlohmann::json& gltf) { return load("m.gltf", gltf.dump()); }

    /// The message for a file with one value changed.
    std::string with(const std::string& name, const std::string& pointer, const nlohmann::json& value) {
        nlohmann::json gltf = document(name);
        gltf[nlohmann::json::json_pointer(pointer)] = value;
        return refusal("m.gltf", gltf.dump());
    }

    /// The message for a file with bytes of one stream changed. `range` holds the stream's byteOffset.
    std::string with_bytes(const std::string& name, const nlohmann::json& range, size_t at, std::string_view bytes) {
        const std::string sound = read_file(folder / (name + ".bin"));
        folder.write(name + ".bin", std::string(sound).replace(range.value("byteOffset", 0) + at, bytes.size(), bytes));
        std::string message = refusal("m.gltf", document(name).dump());
        folder.write(name + ".bin", sound);
        return message;
    }
};

/// Vertices may come in any order, so each is held against the nearest of the plain model.
void expect_alike(const Scene& packed, const Scene& plain) {
    const Mesh mesh = dynamic_meshes_at(packed, 0.6).at(0);
    const Mesh wanted = dynamic_meshes_at(plain, 0.6).at(0);
    const vec3 shift(packed.origin - plain.origin);
    ASSERT_EQ(mesh.triangles.size(), wanted.triangles.size());
    ASSERT_EQ(mesh.positions.size(), wanted.positions.size());
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const auto distance = [&](const vec3& other) { return glm::distance(mesh.positions[vertex] + shift, other); };
        const size_t match = std::ranges::min_element(wanted.positions, {}, distance) - wanted.positions.begin();
        const vec2 uv = packed.materials[0].base_color_texture.uv_transform * vec3(mesh.uvs[vertex], 1);
        ASSERT_LT(distance(wanted.positions[match]), 2e-3);
        ASSERT_LT(glm::distance(mesh.normals[vertex], wanted.normals[match]), 0.02);
        ASSERT_LT(glm::distance(uv, wanted.uvs[match]), 1e-3);
        ASSERT_LT(glm::distance(mesh.colors[vertex], wanted.colors[match]), 0.012);
    }
    vec3 difference(0);
    for (const uvec3& triangle : mesh.triangles) difference += area_of(mesh, triangle);
    for (const uvec3& triangle : wanted.triangles) difference -= area_of(wanted, triangle);
    EXPECT_LT(glm::length(difference), 1e-3);
}

TEST_F(Compressed, EveryCodecAndFilterGivesThePlainModel) {
    const auto plain = open(document("plain"));
    for (const char* name : {"meshopt_ext", "meshopt_khr", "meshopt_floats", "meshopt_fine", "meshopt_transform",
                             "draco_edgebreaker", "draco_sequential"}) {
        SCOPED_TRACE(name);
        expect_alike(*open(document(name)), *plain);
    }
    EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(Compressed, MeshoptsNewerCodecGivesExactlyWhatItsFallbackHolds) {
    nlohmann::json fallback = document("meshopt_floats");
    for (const char* list : {"buffers", "bufferViews"}) {
        for (nlohmann::json& each : fallback[list]) each.erase("extensions");
    }
    const auto vertices = [](const Scene& scene) {
        const Mesh mesh = dynamic_meshes_at(scene, 0.6).at(0);
        std::set<std::string> all;
        for (size_t at = 0; at < mesh.positions.size(); ++at) {
            all.insert(
                Hash().add(mesh.positions[at]).add(mesh.normals[at]).add(mesh.uvs[at]).add(mesh.colors[at]).hex());
        }
        return all;
    };
    const auto wanted = vertices(*open(fallback));
    std::filesystem::remove(folder / "meshopt_floats.fallback.bin");
    EXPECT_EQ(vertices(*open(document("meshopt_floats"))), wanted);
}

TEST_F(Compressed, DracoOverridesCountsThatAnExporterLeftStale) {
    nlohmann::json gltf = document("draco_edgebreaker");
    for (nlohmann::json& accessor : gltf["accessors"]) {
        if (!accessor.contains("bufferView")) accessor["count"] = 6;
    }
    expect_alike(*open(gltf), *open(document("plain")));
}

TEST_F(Compressed, BadMeshoptDataIsRefusedWithTheCause) {
    using testing::HasSubstr;
    for (const auto& [name, extension] : {std::pair("meshopt_ext", "EXT"), std::pair("meshopt_khr", "KHR")}) {
        const std::string stream = fmt::format("/bufferViews/0/extensions/{}_meshopt_compression", extension);
        const nlohmann::json range = document(name)[nlohmann::json::json_pointer(stream)];
        EXPECT_THAT(with(name, stream + "/count", 400'000'000), HasSubstr("buffer view 0 claims"));
        EXPECT_THAT(with(name, stream + "/count", 100), HasSubstr("is damaged"));
        EXPECT_THAT(with(name, stream + "/byteLength", 40), HasSubstr("is damaged"));
        EXPECT_THAT(with(name, stream + "/byteStride", 6), HasSubstr("stride"));
        EXPECT_THAT(with(name, stream + "/filter", "FUTURE"), HasSubstr("unknown filter \"FUTURE\""));
        EXPECT_THAT(with(name, stream + "/mode", "FUTURE"), HasSubstr("unknown mode \"FUTURE\""));
        EXPECT_THAT(with_bytes(name, range, 0, "\xa2"), HasSubstr("version 2 of the ATTRIBUTES codec"));
    }
}

TEST_F(Compressed, BadDracoDataIsRefusedWithTheCause) {
    using testing::HasSubstr;
    const std::string name = "draco_edgebreaker";
    const std::string stream = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression";
    const int view = document(name)[nlohmann::json::json_pointer(stream + "/bufferView")];
    const nlohmann::json range = document(name)["bufferViews"][view];
    constexpr size_t version_at = 5;
    constexpr size_t counts_at = 12;
    EXPECT_THAT(with_bytes(name, range, version_at, "\3\1"), HasSubstr("Draco data of mesh 0 is in version 3.1"));
    EXPECT_THAT(with_bytes(name, range, counts_at, "\3\xff\xff\xff\x7f"), HasSubstr("claims 268435455 triangles"));
    EXPECT_THAT(with(name, fmt::format("/bufferViews/{}/byteLength", view), 200), HasSubstr("is damaged"));
    EXPECT_THAT(with(name, stream + "/attributes/NORMAL", 77), HasSubstr("no attribute for NORMAL"));
}

TEST_F(Compressed, ALosslessWebpIsThePng) {
    const Image<Rgba8> png = *open(document("plain"))->materials[0].base_color_texture.image;
    const Image<Rgba8> webp = *open(document("webp"))->materials[0].base_color_texture.image;
    ASSERT_EQ(webp.size(), png.size());
    for (size_t index = 0; index < png.pixels.size(); ++index) {
        ASSERT_EQ(webp.pixels[index].a, png.pixels[index].a);
        if (png.pixels[index].a > 0) ASSERT_EQ(webp.pixels[index], png.pixels[index]);
    }
}

TEST_F(Compressed, AKtx2TextureIsDecodedOrRefusedByName) {
    nlohmann::json gltf = document("plain");
    const Image<Rgba8> plain = *open(gltf)->materials[0].base_color_texture.image;
    gltf["extensionsRequired"] = {"KHR_texture_basisu"};
    gltf["images"].push_back({{"uri", "etc1s.ktx2"}});
    gltf["textures"][0]["extensions"]["KHR_texture_basisu"]["source"] = 1;
    EXPECT_EQ(open(gltf)->materials[0].base_color_texture.image->pixels, plain.pixels);  // The fallback.
    gltf["textures"][0].erase("source");
    if (!can_decode_ktx2()) {
        EXPECT_THAT(refusal("m.gltf", gltf.dump()), testing::ContainsRegex("etc1s.ktx2.*convert"));
        return;
    }
    // ETC1S has one hue for each block of 4 x 4, across which this image changes by 48 levels.
    for (const auto& [name, tolerance] : {std::pair("etc1s.ktx2", 24), {"uastc.ktx2", 8}}) {
        gltf["images"][1]["uri"] = name;
        const Image<Rgba8> image = *open(gltf)->materials[0].base_color_texture.image;
        ASSERT_EQ(image.size(), plain.size());
        ivec4 error(0);
        for (size_t index = 0; index < image.pixels.size(); ++index) {
            error += glm::abs(ivec4(image.pixels[index]) - ivec4(plain.pixels[index]));
            ASSERT_EQ(image.pixels[index].a > 127, plain.pixels[index].a > 127) << name;
        }
        EXPECT_LT(std::max({error.r, error.g, error.b}), tolerance * std::ssize(image.pixels)) << name;
    }
    EXPECT_THAT(warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace gnomon::test
