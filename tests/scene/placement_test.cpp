#include "io/loading.h"

namespace gnomon::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Placement = Loading;

const std::string plain_triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

TEST_F(Placement, ScalesThenTurnsAboutXYZThenMoves) {
    const auto scene =
        load("t.obj", plain_triangle, {.position = {1, 2, 3}, .rotation = {90, 90, 0}, .scale = {2, 3, 1}});
    EXPECT_THAT(corners_of(*scene, placed_static_meshes(*scene).at(0)),
                ElementsAre(is_at(1, 2, 3), is_at(1, 2, 1), is_at(4, 2, 3)));
}

TEST_F(Placement, NormalsStaySquareToMirroredAndStretchedFaces) {
    const Mesh mesh =
        placed_static_meshes(*load("t.obj", "v 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n", {.scale = {-1, 2, 4}})).at(0);
    const dvec3 outwards = glm::normalize(dvec3(-4, 2, 1));
    EXPECT_THAT(dvec3(mesh.normals.at(0)), is_at(outwards.x, outwards.y, outwards.z));
    EXPECT_THAT(dvec3(glm::normalize(area_of(mesh, mesh.triangles.at(0)))), is_at(outwards.x, outwards.y, outwards.z));
}

TEST_F(Placement, TenKilometresAwayKeepsMicrometres) {
    const Mesh home = placed_static_meshes(*load("a.obj", "v 0 0 0\nv 0.0101 0 0\nv 0 0.0203 0\nf 1 2 3\n")).at(0);
    const auto moved = load("b.obj", "v 0 0 0\nv 0.0101 0 0\nv 0 0.0203 0\nf 1 2 3\n", {.position = {1e4, 0, -1e4}});
    const auto saved = load("c.obj", "v 10000 0 -10000\nv 10000.0101 0 -10000\nv 10000 0.0203 -10000\nf 1 2 3\n");
    for (const auto& scene : {moved, saved}) {
        for (size_t index = 0; index < 3; ++index) {
            EXPECT_LT(glm::distance(placed_static_meshes(*scene).at(0).positions[index], home.positions[index]), 1e-8);
        }
        EXPECT_THAT(corners_of(*scene, placed_static_meshes(*scene)[0])[1], is_at(10000.0101, 0, -1e4, 1e-8));
    }
}

TEST_F(Placement, NoTriangleIsLostAtAnyScale) {
    for (const double scale : {1e-6, 1e6})
        EXPECT_EQ(load("t.obj", plain_triangle, {.scale = dvec3(scale)})->triangle_count, 1);
    EXPECT_THAT(refusal("t.obj", plain_triangle, {.scale = dvec3(0)}), HasSubstr("no triangles"));
    EXPECT_THAT([&] { load_scene({}, warnings); }, testing::ThrowsMessage<Error>(HasSubstr("empty")));
}

TEST_F(Placement, ModelsShareAFileAndMovingOnesLeaveTheStaticContentAlone) {
    const Path file = folder.write("t.obj", plain_triangle);
    std::vector<ModelPlacement> models{{.file = file}, {.file = file, .position = {5, 0, 0}, .dynamic = true}};
    const auto before = load_scene(models, warnings);
    EXPECT_EQ(before->materials.size(), 1);
    EXPECT_EQ(dynamic_meshes_at(*before, 0).at(0).model, 1);
    models[1].position.x = 9;
    EXPECT_EQ(load_scene(models, warnings)->content, before->content);
    models[0].cast_shadows = false;
    EXPECT_NE(load_scene(models, warnings)->content, before->content);
}

TEST_F(Placement, MotionBoundsHoldEveryMoment) {
    const std::vector<PathKey> path{{0, dvec3(0)}, {1.3, dvec3(4, 1, 0)}, {3, dvec3(-2, 0, 5)}};
    for (const dvec3 spin : {dvec3(0, 50, 0), dvec3(20, 0, 33)}) {
        const auto scene =
            load("t.obj", plain_triangle, {.rotation = {10, 20, 30}, .dynamic = true, .spin = spin, .path = path});
        Bounds seen = scene->motion_bounds;
        for (int step = 0; step < 300; ++step) seen.add(bounds_of(dynamic_meshes_at(*scene, step * 0.37).at(0)));
        EXPECT_LT(seen.diagonal(), scene->motion_bounds.diagonal() * 1.001);
        EXPECT_LT(seen.diagonal(), 14);
    }
}

TEST_F(Placement, SpinIsDegreesASecond) {
    const auto scene = load("t.obj", plain_triangle, {.position = {0, 0, 7}, .dynamic = true, .spin = {0, 45, 0}});
    EXPECT_THAT(corners_of(*scene, dynamic_meshes_at(*scene, 2).at(0))[1], is_at(0, 0, 6));
    EXPECT_EQ(scene->period, 8);
}

}  // namespace
}  // namespace gnomon::test
