#include "io/gltf/glb.h"
#include "io/gltf_fixture.h"
#include "scene/model/model_instance.h"
#include "scene/motion/dynamic_poses.h"
#include "scene/motion/motion.h"

namespace gnomon::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Gltf, KeysAreInterpolatedAsTheFileSaysAndLoop) {
    file.animate(0, "translation", {0, 2}, file.floats("VEC3", {0, 0, 0, 4, 0, 0}));
    EXPECT_THAT(corners_at(0.5)[0], is_at(1, 0, 0));
    EXPECT_THAT(corners_at(4.5)[0], is_at(1, 0, 0));
    EXPECT_EQ(open()->period, 2);
    EXPECT_NEAR(open()->motion_bounds.size().x, 5, 1e-5);
    file.document["animations"][0]["samplers"][0]["interpolation"] = "STEP";
    EXPECT_THAT(corners_at(1.9)[0], is_at(0, 0, 0));
    file.document.erase("animations");
    file.animate(0, "translation", {0, 2}, file.floats("VEC3", {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0}),
                 "CUBICSPLINE");
    EXPECT_THAT(corners_at(1)[0], is_at(2, 0.25, 0));
}

TEST_F(Gltf, RotationsTurnEvenlyTheShortWay) {
    file.animate(0, "rotation", {0, 3}, file.floats("VEC4", {0, 0, 0, 1, 0, 0, -0.70710678F, -0.70710678F}));
    EXPECT_THAT(corners_at(1)[1], is_at(std::sqrt(0.75), 0.5, 0));
}

TEST_F(Gltf, JointsAndMorphTargetsMoveVertices) {
    file = sample_gltf();
    // At 1 s the upper joint has turned half round, and the morph is half way.
    EXPECT_THAT(corners_at(1), ElementsAre(is_at(0, 0, 0), is_at(0, 0.5, 0.5), is_at(0, 0, 0)));
    EXPECT_THAT(corners_at(0), ElementsAre(is_at(0, 0, 0), is_at(1, 0.5, 0), is_at(0, 2, 0)));
}

TEST_F(Gltf, OnlyWhatMovesIsDynamic) {
    file.add("nodes", {{"mesh", 0}});
    file.animate(0, "translation", {0, 1}, file.floats("VEC3", {0, 0, 0, 1, 0, 0}));
    file.animate(1, "translation", {0, 1}, file.floats("VEC3", {0, 0, 3, 0, 0, 3}));
    EXPECT_EQ(dynamic_meshes_at(*open(), 0).size(), 1);
    EXPECT_THAT(still_corners()[0], is_at(0, 0, 3));
}

TEST_F(Gltf, StillnessIsSeenThroughTangentsAndQuaternionSigns) {
    const GltfBuilder plain = file;
    file.animate(0, "rotation", {0, 1}, file.floats("VEC4", {0, 0, 0, 1, 0, 0, 0, -1}));
    EXPECT_FALSE(open()->has_dynamic_instances());
    for (const float tangent : {0.0F, 1.0F}) {
        file = plain;
        const int keys = file.floats("VEC3", {0, 0, 0, 0, 0, 3, tangent, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0});
        file.animate(0, "translation", {0, 1}, keys, "CUBICSPLINE");
        EXPECT_EQ(open()->has_dynamic_instances(), tangent != 0);
    }
}

TEST_F(Gltf, AMorphOpensACollapsedTriangle) {
    primitive()["targets"][0]["POSITION"] = primitive()["attributes"]["POSITION"].get<int>();
    primitive()["attributes"]["POSITION"] = file.floats("VEC3", std::vector<float>(9));
    node()["weights"] = json::array({2});
    EXPECT_THAT(still_corners(), ElementsAre(is_at(0, 0, 0), is_at(2, 0, 0), is_at(0, 2, 0)));
    EXPECT_THAT(placed_static_meshes(*open()).at(0).normals, Each(vec3(0, 0, 1)));
}

TEST_F(Gltf, MorphsAddToVertexColoursByTheWeightsOfTheNodeOrElseItsMesh) {
    primitive()["attributes"]["COLOR_0"] = file.floats("VEC4", std::vector<float>(12, 0.5));
    primitive()["targets"][0]["COLOR_0"] = file.floats("VEC3", {1, -1, 0, 1, -1, 0, 1, -1, 0});
    primitive()["targets"][1]["COLOR_0"] = file.floats("VEC4", std::vector<float>(12, -0.25));
    file.document["meshes"][0]["weights"] = {0.25, 0};
    file.add("nodes", {{"mesh", 0}, {"weights", {0.75, 1}}});
    const auto written = load("again.glb", glb_of(*open()->model_instances.at(0)->model, {}));
    for (const auto& scene : {open(), written}) {
        EXPECT_THAT(placed_static_meshes(*scene).at(0).colors, Each(vec4(0.75, 0.25, 0.5, 0.5)));
        EXPECT_THAT(placed_static_meshes(*scene).at(1).colors, Each(vec4(1, 0, 0.25, 0.25)));
    }
    const auto moving = open({.dynamic = true});
    EXPECT_THAT(local_mesh(*moving, moving->dynamic_instances.at(1)).colors, Each(vec4(1, 0, 0.25, 0.25)));

    primitive()["targets"][0]["COLOR_0"] = file.floats("VEC3", std::vector<float>(9));
    const auto repainted = open();
    primitive()["targets"][0]["COLOR_0"] = file.floats("VEC3", std::vector<float>(9, 1));
    EXPECT_NE(open()->content, repainted->content);
}

TEST_F(Gltf, AMorphOfVertexAlphaOpensAndClosesACutOut) {
    primitive()["material"] = file.add("materials", {{"alphaMode", "MASK"}});
    primitive()["targets"][0]["COLOR_0"] = file.floats("VEC4", std::vector<float>(12, 1));
    for (const float alpha : {0.0F, 1.0F}) {
        primitive()["attributes"]["COLOR_0"] = file.floats("VEC4", std::vector<float>(12, alpha));
        node()["weights"] = json::array({1 - 2 * alpha});
        const auto scene = open();
        EXPECT_THAT(placed_static_meshes(*scene).at(0).colors,
                    ElementsAre(vec4(1 - alpha), vec4(1 - alpha), vec4(1 - alpha)));
        EXPECT_EQ(shadow_opacity(scene->materials.at(0)).cutoff, 0.5);
    }
}

TEST_F(Gltf, AnAnimatedCameraRollsAndCuts) {
    file = sample_gltf();
    const GltfBuilder plain = file;
    file.animate(4, "rotation", {0, 2}, file.floats("VEC4", {0, 0, 0, 1, 0, 0, 1, 0}));
    EXPECT_THAT(camera_at(open()->cameras.at(0), 1).up, is_at(-1, 0, 0));
    file = plain;
    file.animate(4, "translation", {0, 60.05F, 120}, file.floats("VEC3", {0, 0, 0, 20, 0, 0, 20, 0, 0}), "STEP");
    const Camera camera = open()->cameras.at(0);
    EXPECT_THAT(camera_at(camera, 60.04).position, is_at(0, 0, 0));
    EXPECT_THAT(camera_at(camera, 60.05).position, is_at(20, 0, 0));
}

TEST_F(Gltf, AnAnimationIsChosenByName) {
    file.animate(0, "translation", {0, 1}, file.floats("VEC3", {0, 0, 0, 2, 0, 0}));
    file.animate(0, "translation", {0, 1}, file.floats("VEC3", {0, 0, 0, 0, 2, 0}));
    file.document["animations"][1]["name"] = "Rise";
    EXPECT_THAT(corners_at(0.5)[0], is_at(1, 0, 0));
    EXPECT_THAT(corners_at(0.5, {.animation = "Rise"})[0], is_at(0, 1, 0));
    EXPECT_FALSE(open({.animation = "none"})->has_dynamic_instances());
    EXPECT_THAT(refusal("m.glb", file.glb(), {.animation = "Run"}), AllOf(HasSubstr("\"Run\""), HasSubstr("\"Rise\"")));
}

TEST_F(Gltf, AnimatedLightsAndCamerasGetPaths) {
    file = sample_gltf();
    file.animate(4, "translation", {0, 2}, file.floats("VEC3", {0, 0, 0, 4, 0, 0}));
    file.animate(5, "rotation", {0, 2}, file.floats("VEC4", {0, 0, 0, 1, 0, 1, 0, 0}));
    const auto scene = open();
    EXPECT_THAT(camera_at(scene->cameras.at(0), 0.77).position, is_at(1.54, 0, 0));
    EXPECT_THAT(lights_at(scene->lights, 1).at(0).direction, is_at(-1, 0, 0));
}

TEST_F(Gltf, ALightFollowsItsParentWhateverOtherAnimationsLast) {
    file.document["extensions"]["KHR_lights_punctual"]["lights"] = {{{"type", "point"}}};
    const int lamp = file.add("nodes", {{"extensions", {{"KHR_lights_punctual", {{"light", 0}}}}}});
    node()["children"] = {lamp};
    file.animate(0, "translation", {0, 3}, file.floats("VEC3", {0, 0, 0, 3, 0, 0}));
    file.animate(file.add("nodes", {{"mesh", 0}}), "translation", {0, 301}, file.floats("VEC3", {0, 0, 0, 0, 1, 0}));
    EXPECT_THAT(lights_at(open()->lights, 304.5).at(0).position, is_at(1.5, 0, 0, 1e-3));

    file.animate(lamp, "translation", {0, 2}, file.floats("VEC3", {0, 0, 0, 0, 0, 2}));
    EXPECT_THAT(lights_at(open()->lights, 10.5).at(0).position, is_at(1.5, 0, 0.5, 1e-3));
}

TEST_F(Gltf, ALampOnAModelFollowsBothItsSpinAndItsPath) {
    file.document["extensions"]["KHR_lights_punctual"]["lights"] = {{{"type", "point"}}};
    file.add("nodes", {{"translation", {1, 0, 0}}, {"extensions", {{"KHR_lights_punctual", {{"light", 0}}}}}});
    const ModelPlacement cart{
        .dynamic = true, .spin = {0, 60, 0}, .path = {{0, dvec3(0)}, {2, dvec3(5, 0, 0)}, {4, dvec3(0)}}};
    const std::vector<Light> lamps = open(cart)->lights;
    EXPECT_THAT(lights_at(lamps, 8).at(0).position, is_at(-0.5, 0, -std::sqrt(0.75), 1e-3));
    EXPECT_THAT(lights_at(lamps, 18).at(0).position, is_at(6, 0, 0, 1e-3));
}

TEST_F(Gltf, ABeaconTurnsTrulyThroughALongClip) {
    file = sample_gltf();
    std::vector<float> times, turns;
    for (int key = 0; key <= 8 * 150; ++key) {  // Two turns a second.
        times.push_back(static_cast<float>(key) / 8);
        const float half_angle = pi / 4 * static_cast<float>(key % 8);
        turns.insert(turns.end(), {0, std::sin(half_angle), 0, std::cos(half_angle)});
    }
    file.animate(5, "rotation", times, file.floats("VEC4", turns));
    const std::vector<Light> lamps = open()->lights;
    for (const double time : {0.1, 77.31, 149.6}) {
        const double angle = 4 * std::numbers::pi * time;
        EXPECT_THAT(glm::normalize(lights_at(lamps, time).at(0).direction),
                    is_at(-std::sin(angle), 0, -std::cos(angle), 2e-3));
    }
}

TEST_F(Gltf, ACutInLinearKeysStaysSharpAndRestsTakeFewKeys) {
    file = sample_gltf();
    file.animate(4, "translation", {0, 30.04F, 30.08F, 60},
                 file.floats("VEC3", {0, 0, 0, 0, 0, 0, 10, 0, 0, 10, 0, 3}));
    const Camera camera = open()->cameras.at(0);
    EXPECT_THAT(camera_at(camera, 30.02).position, is_at(0, 0, 0));
    EXPECT_THAT(camera_at(camera, 30.06).position, is_at(5, 0, 0, 1e-3));
    EXPECT_THAT(camera_at(camera, 30.09).position, is_at(10, 0, 0.001));
    EXPECT_THAT(camera_at(camera, 45.04).position, is_at(10, 0, 1.5));
    EXPECT_LT(camera.path.size(), 20);
}

TEST_F(Gltf, ANodeWithAMatrixIsStillAnimated) {
    node()["matrix"] = {3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1};
    file.animate(0, "translation", {0, 1}, file.floats("VEC3", {0, 0, 0, 0, 2, 0}));
    EXPECT_THAT(corners_at(0.5)[1], is_at(3, 1, 0));
}

TEST_F(Gltf, AModelThatGrowsFromNothingGivesTheSceneItsSize) {
    file.animate(0, "scale", {0, 1}, file.floats("VEC3", {0, 0, 0, 2, 2, 2}));
    EXPECT_GT(open()->bounds.diagonal(), 2);
}

TEST_F(Gltf, AMirroredJointThatCarriesNothingLeavesTheWinding) {
    const int mirrored = file.add("nodes", {{"scale", {-1, 1, 1}}}), plain = file.add("nodes", json::object());
    node()["skin"] = file.add("skins", {{"joints", {mirrored, plain}}});
    primitive()["attributes"]["JOINTS_0"] = file.shorts("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    primitive()["attributes"]["WEIGHTS_0"] = file.floats("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    const Mesh mesh = placed_static_meshes(*open()).at(0);
    EXPECT_GT(area_of(mesh, mesh.triangles.at(0)).z, 0);
}

}  // namespace
}  // namespace gnomon::test
