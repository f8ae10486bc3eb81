#include "io/loading.h"
#include "scene/model/model.h"
#include "scene/motion/dynamic_poses.h"
#include "support/gltf_builder.h"

namespace gnomon::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;
using Instances = Loading;

const std::string slanted_triangle = "v 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n";

/// What a vertex shader and the rasteriser make of a local mesh and its pose.
Mesh as_drawn(Mesh mesh, const DynamicPose& pose) {
    if (!pose.vertices.positions.empty()) {
        mesh.positions = pose.vertices.positions;
        mesh.normals = pose.vertices.normals;
    }
    for (vec3& position : mesh.positions) position = mat4(pose.scene_from_mesh) * vec4(position, 1);
    for (vec3& normal : mesh.normals) normal = glm::normalize(pose.normal_matrix * normal);
    for (uvec3& corners : mesh.triangles) {
        if (pose.mirrored) std::swap(corners.y, corners.z);
    }
    return mesh;
}

/// The rasteriser's form of the dynamic instances against the ray tracer's.
void expect_drawn_as_traced(const Scene& scene, double time, float tolerance) {
    const std::vector<DynamicPose> poses = dynamic_poses_at(scene, time);
    const std::vector<Mesh> traced = dynamic_meshes_at(scene, time);
    ASSERT_THAT(poses, SizeIs(scene.dynamic_instances.size()));
    ASSERT_THAT(traced, SizeIs(poses.size()));
    ASSERT_FALSE(poses.empty());
    for (size_t index = 0; index < poses.size(); ++index) {
        const MeshInstance& instance = scene.dynamic_instances[index];
        EXPECT_EQ(poses[index].vertices.positions.empty(), !instance.deforms);
        const Mesh drawn = as_drawn(local_mesh(scene, instance), poses[index]);
        EXPECT_EQ(drawn.triangles, traced[index].triangles);
        EXPECT_EQ(drawn.material, traced[index].material);
        for (size_t vertex = 0; vertex < drawn.positions.size(); ++vertex) {
            EXPECT_LE(glm::distance(drawn.positions[vertex], traced[index].positions[vertex]), tolerance);
            EXPECT_LT(glm::distance(drawn.normals[vertex], traced[index].normals[vertex]), 1e-5);
        }
    }
}

TEST_F(Instances, TenThousandPlacementsHoldOneMesh) {
    std::vector<ModelPlacement> models(10'000, {.file = folder.write("t.obj", slanted_triangle)});
    for (size_t index = 0; index < models.size(); ++index) {
        models[index].position.x = static_cast<double>(index) / 100;
        models[index].dynamic = index % 10 == 0;
    }
    const auto scene = load_scene(models, warnings);
    ASSERT_THAT(scene->meshes, SizeIs(1));
    EXPECT_THAT(scene->meshes[0].primitive->positions, SizeIs(3));
    EXPECT_THAT(scene->materials, SizeIs(1));
    EXPECT_THAT(scene->static_instances, SizeIs(9'000));
    EXPECT_THAT(scene->dynamic_instances, SizeIs(1'000));
    EXPECT_EQ(scene->triangle_count, 10'000);
    EXPECT_EQ(scene->dynamic_triangle_count, 1'000);
    const Mesh last = placed_static_mesh(*scene, scene->static_instances.back());
    EXPECT_EQ(last.model, 9'999);
    EXPECT_THAT(corners_of(*scene, last), ElementsAre(is_at(100.99, 0, 0), is_at(99.99, 1, 0), is_at(99.99, 0, 1)));
}

TEST_F(Instances, NodesThatShareAMeshHoldItOnce) {
    GltfBuilder file;
    const int mesh = file.triangle_mesh();
    for (int node = 0; node < 50; ++node) file.add("nodes", {{"mesh", mesh}, {"translation", {0, 0, node}}});
    file.add("nodes", {{"mesh", mesh}, {"scale", {0, 1, 1}}});  // Flattened to a line, so it is left out.
    const auto scene = load("m.glb", file.glb());
    EXPECT_THAT(scene->meshes, SizeIs(1));
    ASSERT_THAT(scene->static_instances, SizeIs(50));
    EXPECT_THAT(corners_of(*scene, placed_static_meshes(*scene)[49])[1], is_at(1, 0, 49));
}

TEST_F(Instances, TheContentHashFollowsVerticesAndPlacementsButNotNames) {
    const auto content = [&](const std::string& text, const ModelPlacement& second) {
        std::vector<ModelPlacement> models{{}, second};
        for (ModelPlacement& model : models) model.file = folder.write("t.obj", text);
        return load_scene(models, warnings)->content;
    };
    // All of these have the same mean, and so the same origin.
    const std::string centred = "v -1 -1 0\nv 1 -1 0\nv 0 2 0\nf 1 2 3\n";
    const Hash plain = content(centred, {});
    EXPECT_EQ(content(centred, {.name = "other"}), plain);
    EXPECT_NE(content(centred, {.scale = dvec3(2)}), plain);
    EXPECT_NE(content("v -2 -1 0\nv 2 -1 0\nv 0 2 0\nf 1 2 3\n", {}), plain);
}

TEST_F(Instances, ARigidOneMovesByItsMatrixAlone) {
    const auto scene = load("t.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n", {.dynamic = true, .spin = {0, 45, 0}});
    const Mesh mesh = local_mesh(*scene, scene->dynamic_instances.at(0));
    EXPECT_THAT(mesh.positions, ElementsAre(vec3(-1, -1, 0), vec3(1, -1, 0), vec3(-1, 1, 0)));
    const DynamicPose pose = dynamic_poses_at(*scene, 2).at(0);
    EXPECT_THAT(pose.vertices.positions, IsEmpty());
    EXPECT_THAT(scene->origin + dvec3(pose.scene_from_mesh * dvec4(mesh.positions[1], 1)), is_at(0, 0, -2));
    EXPECT_THAT(dvec3(pose.normal_matrix * mesh.normals[0]), is_at(1, 0, 0));
}

TEST_F(Instances, RigidOnesAreDrawnWhereTheyAreTraced) {
    for (const dvec3 scale : {dvec3(1), dvec3(-1, 2, 4), dvec3(-1, -2, 4), dvec3(1e-20, 2e-20, -1e-20)}) {
        const auto scene = load("t.obj", slanted_triangle,
                                {.rotation = {10, 20, 30}, .scale = scale, .dynamic = true, .spin = {20, 0, 33}});
        for (const double time : {0.0, 1.7}) expect_drawn_as_traced(*scene, time, 1e-5F * std::abs(scale.x));
    }
}

TEST_F(Instances, ARigidOneFarFromItsFilesOriginKeepsMicrometres) {
    const auto scene = load("t.obj", "v 1e6 0 0\nv 1000000.0101 0 0\nv 1e6 0.0203 0\nf 1 2 3\n",
                            {.position = {-1e6, 0, 0}, .dynamic = true});
    expect_drawn_as_traced(*scene, 0, 1e-6F);
}

TEST_F(Instances, AScaleMayPassThroughZeroAndMirror) {
    GltfBuilder file;
    file.add("nodes", {{"mesh", file.triangle_mesh()}});
    file.animate(0, "scale", {0, 2}, file.floats("VEC3", {1, 1, 1, -1, -1, -1}));
    const auto scene = load("m.glb", file.glb());
    EXPECT_FALSE(dynamic_poses_at(*scene, 0.5).at(0).mirrored);
    EXPECT_TRUE(dynamic_poses_at(*scene, 1.5).at(0).mirrored);
    expect_drawn_as_traced(*scene, 1.5, 1e-6F);
    const Mesh point = as_drawn(local_mesh(*scene, scene->dynamic_instances[0]), dynamic_poses_at(*scene, 1).at(0));
    EXPECT_THAT(corners_of(*scene, point), Each(is_at(0, 0, 0)));
    EXPECT_THAT(point.normals, Each(vec3(0, 0, 1)));
}

TEST_F(Instances, SkinnedAndMorphedOnesGetTheirVerticesPosed) {
    for (const double mirror : {1.0, -1.0}) {
        const auto scene = load("m.glb", sample_gltf().glb(), {.scale = {mirror, 1, 1}, .dynamic = true});
        EXPECT_EQ(std::ranges::count(scene->dynamic_instances, true, &MeshInstance::deforms), 1);
        EXPECT_GT(scene->dynamic_instances.size(), 1);
        for (const double time : {0.0, 0.7}) expect_drawn_as_traced(*scene, time, 1e-5F);
    }
}

}  // namespace
}  // namespace gnomon::test
