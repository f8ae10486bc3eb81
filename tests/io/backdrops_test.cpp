// Meshes that are no part of the scene's solid matter: outline shells and sky domes.
#include "loading.h"
#include "scene/model/model_instance.h"
#include "support/gltf_builder.h"

namespace gnomon::test {
namespace {

using nlohmann::json;

class Backdrops : public Loading {
protected:
    /// A ball, or with `is_round` false a box. Inside out if `half.x` is negative.
    void add(const vec3& centre, const vec3& half, bool is_round, const json& material = json::object(),
             const char* name = "") {
        constexpr int cells = 4;
        std::vector<float> positions;
        for (int quad = 0; quad < 6 * cells * cells; ++quad) {
            const int axis = quad % 3;
            const float side = quad % 6 < 3 ? 1 : -1;
            for (const int corner : {0, 1, 3, 0, 3, 2}) {
                const vec2 place =
                    vec2(ivec2(quad / 6 % cells + corner % 2, quad / 6 / cells + corner / 2)) * (2.0F / cells) - 1.0F;
                vec3 point(side);
                point[(axis + 1) % 3] = side * place.x;
                point[(axis + 2) % 3] = place.y;
                point = centre + half * (is_round ? glm::normalize(point) : point);
                positions.insert(positions.end(), {point.x, point.y, point.z});
            }
        }
        const json primitive{{"attributes", {{"POSITION", file.floats("VEC3", positions)}}},
                             {"material", file.add("materials", material)}};
        file.add("nodes", {{"name", name}, {"mesh", file.add("meshes", {{"primitives", json::array({primitive})}})}});
    }

    std::vector<bool> casters() {
        std::vector<bool> casts;
        const auto scene = load("model.glb", file.glb());
        for (const MeshInstance& instance : scene->static_instances) casts.push_back(instance.casts_shadows);
        return casts;
    }

    std::shared_ptr<const SkyDome> dome() { return load("model.glb", file.glb())->sky_dome; }

    GltfBuilder file;
    const json unlit = json::parse(R"({"pbrMetallicRoughness": {"baseColorFactor": [0.2, 0.4, 0.8, 1]},
                                       "extensions": {"KHR_materials_unlit": {}}})");
};

TEST_F(Backdrops, AnOutlineCastsNoShadow) {
    add({0, 1, 0}, vec3(1), true);
    add({0, 1, 0}, vec3(-1.03F, 1.03F, 1.03F), true);
    add({5, 0, 0}, {2, 0.01F, 2}, false);
    add({5, 0, 0}, {-2.02F, 0.03F, 2.02F}, false);
    EXPECT_THAT(casters(), testing::ElementsAre(true, false, true, false));
}

TEST_F(Backdrops, NorDoesTheOutlineOfAFaintBody) {
    add({0, 1, 0}, vec3(1), true,
        json::parse(R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.3]}})"));
    add({0, 1, 0}, vec3(-1.03F, 1.03F, 1.03F), true);
    EXPECT_THAT(casters(), testing::ElementsAre(true, false));
}

TEST_F(Backdrops, RoomsOfSinglePlanesAndStackedPlatesStillDo) {
    add({0, 1.5F, 0}, {-2, 1.5F, 2}, false);
    add({0, 1, 0}, {1.5F, 0.99F, 1.5F}, false);
    add({200, 1.5F, 0}, {-50, 1.5F, 50}, false);
    for (const float y : {0.1F, 0.31F, 0.52F}) add({200, y, 0}, {3, 0.1F, 3}, false);
    EXPECT_THAT(casters(), testing::Each(true));
}

TEST_F(Backdrops, ADomeBecomesTheBackgroundAndLeavesTheBounds) {
    add({0, 1, 0}, vec3(1), false);
    add({0, 0, 0}, {-60, 60, 60}, true, unlit, "heavens");
    const auto scene = load("model.glb", file.glb());
    ASSERT_TRUE(scene->sky_dome);
    EXPECT_THAT(scene->sky_dome->names, testing::ElementsAre("model/heavens"));
    EXPECT_EQ(scene->sky_dome->picture->at(100, 50), vec4(0.2F, 0.4F, 0.8F, 1));
    EXPECT_EQ(scene->static_instances.size(), 1);
    EXPECT_NEAR(scene->bounds.size().x, 2, 1e-5);
}

TEST_F(Backdrops, ABoxIsASkyIfTheSceneFloatsInItOrItsNameSaysSo) {
    add({0, 1, 0}, vec3(1), false);
    const GltfBuilder crate = file;
    add({0, 0, 0}, {-50, 50, 50}, false, unlit);
    EXPECT_TRUE(dome());
    file = crate;
    add({0, 20, 0}, {-50, 20, 50}, false, json::object(), "Skybox_01");
    EXPECT_TRUE(dome());
}

TEST_F(Backdrops, HallsAndPlanetariumsAreNoSkies) {
    add({0, 1, 0}, vec3(1), false);
    const GltfBuilder crate = file;
    add({0, 5, 0}, {-15, 5, 15}, false, unlit, "skyscraper lobby");
    EXPECT_FALSE(dome());
    file = crate;
    add({0, 0, 0}, {-15, 15, 15}, true);
    EXPECT_FALSE(dome());
    file = {};
    add({0, 0, 0}, {-60, 60, 60}, true, unlit, "sky");
    EXPECT_FALSE(dome()) << "with nothing in it, it is the subject";
}

TEST_F(Backdrops, ADomeMayBeOneObjectOfAnObjFile) {
    folder.write("m.mtl", "newmtl plain\nKd 1 1 1\nnewmtl blue\nKd 0 0 0\nKe 0 0 1\n");
    const auto scene = load("town.obj",
                            "mtllib m.mtl\no Floor\nusemtl plain\nv -1 0 -1\nv 0 0 1\nv 1 0 -1\nf 1 2 3\n"
                            "o SkyDome\nusemtl blue\nv -90 -9 -90\nv 0 -9 90\nv 90 -9 -90\nv 0 90 0\n"
                            "f 5 4 7\nf 6 5 7\nf 4 6 7\n");
    ASSERT_TRUE(scene->sky_dome);
    EXPECT_THAT(scene->sky_dome->names, testing::ElementsAre("town/SkyDome"));
    EXPECT_EQ(scene->sky_dome->picture->at(100, 50), vec4(0, 0, 1, 1));
    EXPECT_EQ(scene->triangle_count, 1);
    EXPECT_THAT(scene->model_instances[0]->sky_nodes, testing::IsEmpty());
}

}  // namespace
}  // namespace gnomon::test
