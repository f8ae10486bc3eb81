// One scene as Blender writes it in each format. scripts/make_blender_models.py has its numbers, with Z up.
#include "io/loading.h"
#include "scene/motion/motion.h"

namespace gnomon::test {
namespace {

using testing::HasSubstr;

std::string blender_file(const std::string& name) {
    return read_file(source_folder() / "tests/data/blender" / name);
}

dvec3 centre_of(const Scene& scene, const Mesh& mesh) {
    const Bounds bounds = bounds_of(mesh);
    return scene.origin + dvec3(bounds.min + bounds.max) / 2.0;
}

template <typename Item>
Item named(const std::vector<Item>& items, const std::string& name) {
    const auto found = std::ranges::find_if(items, [&](const Item& item) { return item.name.ends_with(name); });
    if (found == items.end()) fail("nothing is called {}", name);
    return *found;
}

class BlenderFile : public Loading, public testing::WithParamInterface<const char*> {
protected:
    std::shared_ptr<const Scene> open() {
        folder.write("tiles.png", blender_file("tiles.png"));
        return load(GetParam(), blender_file(GetParam()));
    }
};

TEST_P(BlenderFile, HasItsTrueSizeWithYUp) {
    const auto scene = open();
    EXPECT_EQ(scene->triangle_count, 52);
    EXPECT_THAT(scene->origin + dvec3(scene->bounds.min), is_at(-4, 0, -4));
    EXPECT_THAT(scene->origin + dvec3(scene->bounds.max), is_at(4, 3, 4));
    std::vector<dvec3> corners;
    for (const Mesh& mesh : placed_static_meshes(*scene))
        std::ranges::copy(corners_of(*scene, mesh), std::back_inserter(corners));
    EXPECT_THAT(corners, testing::Contains(is_at(2.5, 3, -1.5)));  // The top of the upper crate.
    EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_P(BlenderFile, CutShortGivesOneLine) {
    const std::string bytes = blender_file(GetParam());
    for (const size_t eighths : {0, 1, 4, 7}) {
        EXPECT_THAT(refusal(GetParam(), bytes.substr(0, bytes.size() * eighths / 8)),
                    testing::AllOf(HasSubstr(GetParam()), testing::Not(HasSubstr("\n"))))
            << eighths;
    }
}

INSTANTIATE_TEST_SUITE_P(, BlenderFile,
                         testing::Values("yard.fbx", "yard_z_up.fbx", "yard.dae", "yard.ply", "yard.stl"));

class BlenderScene : public BlenderFile {};

TEST_P(BlenderScene, KeepsItsHierarchyAndInstances) {
    const auto scene = open();
    EXPECT_THAT(centre_of(*scene, named(placed_static_meshes(*scene), "/copy")), is_at(2, 2.5, -1));
    EXPECT_EQ(named(scene->static_instances, "/copy").mesh, named(scene->static_instances, "/crate").mesh);
}

TEST_P(BlenderScene, KeepsItsMaterialsTexturesAndVertexColours) {
    const auto scene = open();
    EXPECT_THAT(dvec3(named(scene->materials, "steel").base_color), is_at(0.2, 0.4, 0.6));
    EXPECT_THAT(dvec3(named(scene->materials, "glow").emission), is_at(1, 0.5, 0));
    EXPECT_EQ(shadow_opacity(named(scene->materials, "glow")).opacity, 0.5);

    const Mesh floor = named(placed_static_meshes(*scene), "/floor");
    ASSERT_TRUE(scene->materials[floor.material].base_color_texture.image);
    EXPECT_EQ(scene->materials[floor.material].base_color_texture.image->pixels.at(0), Rgba8(0, 0, 255, 255));
    for (size_t vertex = 0; vertex < floor.positions.size(); ++vertex)  // The image's top is at the far side.
        EXPECT_NEAR(floor.uvs.at(vertex).y, (scene->origin.z + floor.positions[vertex].z + 4) / 8, 1e-5);
    EXPECT_THAT(dvec3(named(placed_static_meshes(*scene), "/painted").colors.at(0)), is_at(1, 0.214, 0, 0.005));
}

TEST_P(BlenderScene, KeepsItsLightsAndCamera) {
    const auto scene = open();
    const Light sun = named(scene->lights, "sun"), spot = named(scene->lights, "spot");
    EXPECT_THAT(sun.direction, is_at(-0.5, -std::sqrt(0.75), 0));
    EXPECT_NEAR(sun.intensity, 2, 1e-5);
    EXPECT_THAT(spot.position, is_at(1, 3, -2));
    EXPECT_THAT(spot.direction, is_at(0, -1, 0));
    EXPECT_THAT(spot.color, is_at(1, 0.5, 0.25));
    EXPECT_NEAR(spot.angle, 30, 1e-3);
    const Camera view = named(scene->cameras, "view");
    EXPECT_THAT(view.position, is_at(0, 2, 8));
    EXPECT_THAT(glm::normalize(view.target - view.position), is_at(0, 0, -1));
    EXPECT_THAT(view.up, is_at(0, 1, 0));
    EXPECT_NEAR(view.fov, 2 * glm::degrees(std::atan(std::tan(pi / 6) * 9 / 16)), 0.01);
}

TEST_P(BlenderScene, PlaysNodeAndSkinAnimations) {
    const auto scene = open();
    EXPECT_NEAR(scene->period, 1, 1e-5);
    const std::vector<Mesh> halfway = dynamic_meshes_at(*scene, 0.5);
    EXPECT_EQ(halfway.size(), 2);
    EXPECT_THAT(centre_of(*scene, named(halfway, "/slider")), is_at(-2, 0.5, -0.5, 1e-3));
    EXPECT_THAT(centre_of(*scene, named(halfway, "/arm")), is_at(0, 1.5, 2, 1e-3));
}

INSTANTIATE_TEST_SUITE_P(, BlenderScene, testing::Values("yard.fbx", "yard_z_up.fbx", "yard.dae"));

using Assimp = Loading;

TEST_F(Assimp, AnFbxBringsItsTextureAndItsFinish) {
    const auto scene = load("Größe A.FBX", blender_file("yard.fbx"));
    EXPECT_TRUE(named(scene->materials, "tiled").base_color_texture.image);
    EXPECT_EQ(named(scene->materials, "steel").metallic, 1);
    EXPECT_NEAR(named(scene->materials, "steel").roughness, 0.3, 1e-4);
}

TEST_F(Assimp, AColladaWithAGarbledIndexOrCountIsRefused) {
    std::string text = blender_file("yard.dae");
    EXPECT_THAT(refusal("m.dae", text.insert(text.find("<p>") + 5, "x")), HasSubstr("whole numbers"));
    text = blender_file("yard.dae");
    EXPECT_THAT(refusal("m.dae", text.replace(text.find("count=\"400"), 10, "count=\"40")), HasSubstr("past the end"));
}

TEST_F(Assimp, APlyThatPromisesMoreThanItHoldsIsRefused) {
    const std::string rest =
        "\nproperty float x\nproperty float y\nproperty float z\nelement face 1\n"
        "property list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 ";
    const std::string start = "ply\nformat ascii 1.0\nelement vertex ";
    EXPECT_EQ(load("m.ply", start + "3" + rest + "2\n")->triangle_count, 1);
    EXPECT_THAT(refusal("m.ply", start + "2000000000" + rest + "2\n"), HasSubstr("m.ply"));
    EXPECT_THAT(refusal("m.ply", start + "3" + rest + "7\n"), HasSubstr("m.ply"));
}

}  // namespace
}  // namespace gnomon::test
