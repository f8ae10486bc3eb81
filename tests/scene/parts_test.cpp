#include "scene/model/parts.h"

#include "core/image_io.h"
#include "io/gltf_fixture.h"
#include "scene/model/model_instance.h"

namespace gnomon::test {
namespace {

using testing::ElementsAre;

/// Three nodes draw one mesh. The last is a child of "Group".
class Parts : public Gltf {
protected:
    Parts() {
        folder.write("leaf.png", encode_png(Image<Rgba8>({1, 1}, {10, 20, 30, 200}), Channels::rgba));
        file.add("textures", {{"source", file.add("images", {{"uri", "leaf.png"}})}});
        const nlohmann::json texture{{"index", 0}};
        primitive()["attributes"]["TEXCOORD_0"] = file.floats("VEC2", {0, 0, 1, 0, 0, 1});
        primitive()["material"] = file.add(
            "materials",
            {{"name", "Velours \u00e9cru"},
             {"alphaMode", "MASK"},
             {"pbrMetallicRoughness", {{"baseColorTexture", texture}, {"metallicRoughnessTexture", texture}}}});
        file.document["meshes"][0]["name"] = "Seat";
        node()["name"] = "Chair 1";
        file.add("nodes", {{"name", "Chair 2"}, {"mesh", 0}, {"translation", {2, 0, 0}}});
        file.add("nodes",
                 {{"name", "Group"},
                  {"children", {file.add("nodes", {{"name", "Stool"}, {"mesh", 0}, {"translation", {4, 0, 0}}})}}});
    }

    std::vector<std::string> drawn(const std::vector<Part>& parts) {
        std::vector<std::string> names;
        const auto scene = open({.parts = parts});
        for (const MeshInstance& instance : scene->static_instances) names.push_back(instance.name);
        return names;
    }
};

TEST_F(Parts, AreNamedByNodeAncestorMeshOrMaterialAndLaterEntriesWin) {
    EXPECT_THAT(part_names(*open()->model_instances.at(0)->model),
                ElementsAre("Chair 1", "Chair 2", "Group", "Seat", "Stool", "Velours \u00e9cru"));
    EXPECT_THAT(drawn({{"Chair*", false}}), ElementsAre("m/Stool"));
    EXPECT_THAT(drawn({{"Group", false}, {"*ir*1", false}}), ElementsAre("m/Chair 2"));
    EXPECT_THAT(drawn({{"Seat", false}, {"Chair 1", true}}), ElementsAre("m/Chair 1"));
    EXPECT_THAT(drawn({{"VELOURS e\u0301cru", false}, {"stool", true}}), ElementsAre("m/Stool"));
    EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(Parts, ANameThatMatchesNothingGetsAWarning) {
    EXPECT_EQ(drawn({{"Stol", false}}).size(), 3);
    EXPECT_THAT(warnings, ElementsAre(testing::EndsWith("has no part \"Stol\"; did you mean \"Stool\"?")));
}

TEST_F(Parts, ChangeOneCopyOfAMeshAndKeepItsHoles) {
    const auto scene =
        open({.parts = {{.name = "Chair 2", .cast_shadows = false, .color = dvec3(1, 0, 0), .metalness = 0}}});
    const MeshInstance &plain = scene->static_instances.at(0), &changed = scene->static_instances.at(1);
    EXPECT_TRUE(plain.casts_shadows);
    EXPECT_FALSE(changed.casts_shadows);
    EXPECT_EQ(scene->materials[plain.material].base_color_texture.image->at(0, 0), Rgba8(10, 20, 30, 200));
    const Material& material = scene->materials[changed.material];
    EXPECT_EQ(material.base_color, vec4(1, 0, 0, 1));
    EXPECT_EQ(material.base_color_texture.image->at(0, 0), Rgba8(255, 255, 255, 200));
    EXPECT_EQ(material.metallic, 0);
    EXPECT_EQ(material.metallic_roughness_texture.image->at(0, 0).g, 20);
    EXPECT_NE(scene->content, open()->content);
}

}  // namespace
}  // namespace gnomon::test
