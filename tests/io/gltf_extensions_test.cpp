#include "core/image_io.h"
#include "io/gltf/glb.h"
#include "io/gltf_fixture.h"
#include "scene/model/model_instance.h"
#include "scene/motion/motion.h"

namespace gnomon::test {
namespace {

using nlohmann::json;
using testing::Each;

class GltfExtension : public Gltf {
protected:
    void animate_pointer(const std::string& pointer, int values) {
        file.animate(0, "pointer", {0, 1, 2}, values);
        file.document["animations"][0]["channels"][0]["target"] = {
            {"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", pointer}}}}}};
    }
};

TEST_F(GltfExtension, AHiddenNodeHidesItsChildrenAndTheirLights) {
    file.document["extensionsRequired"] = {"KHR_node_visibility"};
    file.document["extensions"]["KHR_lights_punctual"]["lights"] = {{{"type", "point"}}};
    const int child = file.add("nodes", {{"mesh", 0}, {"extensions", {{"KHR_lights_punctual", {{"light", 0}}}}}});
    file.add("nodes", {{"children", {child}}, {"extensions", {{"KHR_node_visibility", {{"visible", false}}}}}});
    EXPECT_EQ(open()->triangle_count, 1);
    EXPECT_TRUE(open()->lights.empty());
}

TEST_F(GltfExtension, APointerMovesANode) {
    animate_pointer("/nodes/0/translation", file.floats("VEC3", {0, 0, 0, 2, 0, 0, 0, 0, 0}));
    EXPECT_THAT(corners_at(0.5)[0], is_at(1, 0, 0));
}

TEST_F(GltfExtension, APointerSwitchesANodeOff) {
    animate_pointer("/nodes/0/extensions/KHR_node_visibility/visible", file.floats("SCALAR", {1, 0, 1}));
    EXPECT_THAT(corners_at(0.9)[1], is_at(1, 0, 0));
    EXPECT_THAT(corners_at(1.1), Each(is_at(0, 0, 0)));
}

TEST_F(GltfExtension, APointerSwitchesOnAHiddenNodeWithAMatrixAndItsLamp) {
    file.document["extensions"]["KHR_lights_punctual"]["lights"] = {{{"type", "point"}, {"intensity", 683}}};
    node()["children"] = {file.add("nodes", {{"extensions", {{"KHR_lights_punctual", {{"light", 0}}}}}})};
    node()["matrix"] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1};
    node()["extensions"]["KHR_node_visibility"]["visible"] = false;
    animate_pointer("/nodes/0/extensions/KHR_node_visibility/visible", file.floats("SCALAR", {0, 1, 0}));
    EXPECT_THAT(corners_at(0.999), Each(is_at(0, 0, 0)));
    EXPECT_THAT(corners_at(1)[1], is_at(2, 0, 0));
    const std::vector<Light> lamps = open()->lights;
    EXPECT_EQ(lights_at(lamps, 0.999).at(0).intensity, 0);
    EXPECT_EQ(lights_at(lamps, 1).at(0).intensity, 1);
    EXPECT_EQ(lights_at(lamps, 1.999).at(0).intensity, 1);
}

TEST_F(GltfExtension, ASwitchedNodeKeepsItsAnimatedScaleAndSurvivesAnExport) {
    animate_pointer("/nodes/0/extensions/KHR_node_visibility/visible", file.floats("SCALAR", {1, 0, 1}));
    file.animate(0, "scale", {0, 2}, file.floats("VEC3", {1, 1, 1, 5, 5, 5}));
    const auto written = load("again.glb", glb_of(*open()->model_instances.at(0)->model, {}));
    for (const auto& scene : {open(), written}) {
        EXPECT_THAT(corners_of(*scene, dynamic_meshes_at(*scene, 0.5).at(0))[1], is_at(2, 0, 0));
        EXPECT_THAT(corners_of(*scene, dynamic_meshes_at(*scene, 1.5).at(0)), Each(is_at(0, 0, 0)));
    }
}

TEST_F(GltfExtension, AVolumeGivesEachOfItsTwoSurfacesHalfOfItsColour) {
    primitive()["material"] = file.add("materials", json::parse(R"({"extensions": {
        "KHR_materials_transmission": {"transmissionFactor": 1},
        "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1, 0.25, 0.04]}}})"));
    node()["scale"] = {2, 2, 2};
    EXPECT_THAT(dvec3(open()->materials.at(0).base_color), is_at(1, 0.5, 0.2));
}

TEST_F(GltfExtension, ASpecularColourIsKeptApartFromItsFactorAndSurvivesAnExport) {
    primitive()["material"] = file.add("materials", json::parse(R"({"extensions": {
        "KHR_materials_specular": {"specularFactor": 0.25, "specularColorFactor": [2, 0.5, 0]}}})"));
    const auto written = load("again.glb", glb_of(*open()->model_instances.at(0)->model, {}));
    for (const auto& scene : {open(), written}) {
        EXPECT_EQ(scene->materials.at(0).specular, 0.25);
        EXPECT_EQ(scene->materials.at(0).specular_color, vec3(2, 0.5, 0));
    }
}

TEST_F(GltfExtension, AShearedAndMirroredNodeIsWrittenAsTwoThatPlaceItTheSame) {
    node()["matrix"] = {-1, 0.3, 2, 0, 0.5, 2, -1, 0, 0.2, 0.7, 3, 0, 4, 5, 6, 1};
    const auto written = load("again.glb", glb_of(*open()->model_instances.at(0)->model, {}));
    for (const Node& each : written->model_instances.at(0)->model->nodes) EXPECT_FALSE(each.matrix);
    EXPECT_THAT(corners_of(*written, placed_static_meshes(*written).at(0)),
                testing::UnorderedElementsAre(is_at(4, 5, 6), is_at(3, 5.3, 8), is_at(4.5, 7, 5)));
}

TEST_F(GltfExtension, OneWarningNamesWhatWouldChangeThePicture) {
    file.document["extensionsUsed"] = {"KHR_materials_iridescence", "KHR_materials_sheen", "KHR_materials_ior",
                                       "KHR_xmp_json_ld", "EXT_lights_ies"};
    primitive()["material"] = file.add("materials", json::parse(R"({"extensions": {
        "KHR_materials_iridescence": {"iridescenceFactor": 1}, "KHR_materials_sheen": {}, "KHR_materials_ior": {}}})"));
    open();
    EXPECT_THAT(warnings,
                testing::ElementsAre(testing::ContainsRegex("KHR_materials_iridescence, EXT_lights_ies[^,]*$")));
}

TEST_F(GltfExtension, ADracoStreamMayHaveASparePoint) {
    using namespace std::string_literals;
    // Sequential: one face, four points, plain indices, and one attribute of three plain floats.
    std::string stream = "DRACO\2\2\1\0\0\0"s + "\1\4\1\0\1\3"s + "\1\1\0\x09\3\0\0\0"s;
    const std::array<float, 12> points{0, 0, 0, 1, 0, 0, 9, 9, 9, 0, 2, 0};
    stream.append(reinterpret_cast<const char*>(points.data()), sizeof(points));
    primitive()["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", file.add_view(stream)},
                                                               {"attributes", {{"POSITION", 0}}}};
    file.document["accessors"][0].erase("bufferView");
    EXPECT_THAT(still_corners(), testing::ElementsAre(is_at(0, 0, 0), is_at(1, 0, 0), is_at(0, 2, 0)));
}

class NormalMapped : public Gltf {
protected:
    NormalMapped() {
        folder.write("n.png", encode_png(Image<Rgba8>({1, 1}, Rgba8(128, 128, 255, 255)), Channels::rgba));
        file.add("textures", {{"source", file.add("images", {{"uri", "n.png"}})}});
        primitive()["material"] = file.add("materials", {{"normalTexture", {{"index", 0}}}});
        primitive()["attributes"]["NORMAL"] = file.floats("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
    }

    std::vector<vec4> tangents_with(const std::vector<float>& uvs) {
        primitive()["attributes"]["TEXCOORD_0"] = file.floats("VEC2", uvs);
        return placed_static_meshes(*open()).at(0).tangents;
    }
};

TEST_F(NormalMapped, TangentsFollowUAtAnyStretch) {
    EXPECT_EQ(tangents_with({0, 1, 0.01F, 1, 0, 0}), std::vector(3, vec4(1, 0, 0, 1)));
    EXPECT_EQ(tangents_with({1, 1, 0, 1, 1, 0}), std::vector(3, vec4(-1, 0, 0, -1)));
}

TEST_F(NormalMapped, TheFilesTangentsAreUsedAndMirrored) {
    primitive()["attributes"]["TANGENT"] = file.floats("VEC4", {0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1});
    EXPECT_EQ(tangents_with({0, 1, 1, 1, 0, 0}), std::vector(3, vec4(0, 1, 0, 1)));
    node()["scale"] = {1, -3, 1};
    EXPECT_EQ(tangents_with({0, 1, 1, 1, 0, 0}), std::vector(3, vec4(0, -1, 0, -1)));
}

}  // namespace
}  // namespace gnomon::test
