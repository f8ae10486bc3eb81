#include <random>

#include "core/image_io.h"
#include "io/loading.h"

namespace gnomon::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

class Obj : public Loading {
protected:
    Material material_of(const std::string& statements) {
        folder.write("m.mtl", "newmtl m\n" + statements);
        return load("m.obj", "mtllib m.mtl\nusemtl m\n" + triangle)->materials.at(0);
    }

    void write_png(std::string_view name, const std::vector<Rgba8>& row) {
        Image<Rgba8> image({row.size(), 1});
        image.pixels = row;
        folder.write(name, encode_png(image, Channels::rgba));
    }

    /// How far apart the normals at the ridge of a roof are, whose sides fall by `drop` over 1.
    float ridge_spread(double drop, const std::string& first, const std::string& second) {
        const auto scene = load(
            "roof.obj",
            fmt::format("v 0 0 0\nv 0 0 1\nv 1 {0} 0\nv -1 {0} 0\n{1}\nf 1 2 3\n{2}\nf 2 1 4\n", -drop, first, second));
        const Mesh mesh = placed_static_meshes(*scene).at(0);
        return glm::distance(mesh.normals[mesh.triangles[0].x], mesh.normals[mesh.triangles[1].y]);
    }
};

TEST_F(Obj, StarShapedPolygonsAreCoveredExactly) {
    std::mt19937 random(1);
    for (const int corners : {4, 5, 9, 40, 300}) {
        std::string text;
        std::string face = "f";
        std::vector<dvec2> points;
        for (int index = 0; index < corners; ++index) {
            const double angle = 2 * pi * index / corners;
            points.push_back(dvec2(std::cos(angle), std::sin(angle)) * (index == 1 ? 0.01 : 1.0 + random() % 5));
            text += fmt::format("v {} 3 {}\n", points.back().y, points.back().x);
            face += fmt::format(" {}", index - corners);
        }
        double expected = 0;
        for (int index = 0; index < corners; ++index) {
            expected += glm::determinant(glm::dmat2(points[index], points[(index + 1) % corners])) / 2;
        }
        const Mesh mesh = placed_static_meshes(*load("star.obj", text + face)).at(0);
        double area = 0;
        for (const uvec3& each : mesh.triangles) {
            EXPECT_GT(area_of(mesh, each).y, 0);
            area += area_of(mesh, each).y;
        }
        EXPECT_NEAR(area, expected, 1e-4 * expected) << corners;
    }
}

TEST_F(Obj, AFaceMayComeBeforeItsVerticesAndBadNormalIndicesAreDropped) {
    const auto scene = load("m.obj", "f 1//7 2//-1 3/4\nv 1e-999 0 0\nv .5E1 0 0\nv 0 +2. 0\n");
    EXPECT_THAT(corners_of(*scene, placed_static_meshes(*scene).at(0)),
                ElementsAre(is_at(0, 0, 0), is_at(5, 0, 0), is_at(0, 2, 0)));
    EXPECT_THAT(placed_static_meshes(*scene).at(0).normals, Each(vec3(0, 0, 1)));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("indices out of range")));
}

TEST_F(Obj, AConcaveQuadIsSplitThroughItsDent) {
    const Mesh mesh =
        placed_static_meshes(*load("dart.obj", "v -1 0 0\nv 0 9 0\nv 1 0 0\nv 0 10 0\nf 1 2 3 4\n")).at(0);
    ASSERT_EQ(mesh.triangles.size(), 2);
    for (const uvec3& each : mesh.triangles) EXPECT_NEAR(area_of(mesh, each).z, 0.5, 1e-5);
}

TEST_F(Obj, MissingNormalsFollowSmoothingGroupsOrElseTheCreaseAngle) {
    EXPECT_LT(ridge_spread(0.2, "", ""), 1e-6);
    EXPECT_GT(ridge_spread(1, "", ""), 1);
    EXPECT_LT(ridge_spread(1, "s 1", ""), 1e-6);
    EXPECT_GT(ridge_spread(0.2, "s 1", "s 2"), 0.3);
    EXPECT_GT(ridge_spread(0.2, "s off", ""), 0.3);
}

TEST_F(Obj, AFileAsWindowsSavesItEqualsACleanOne) {
    write_png("Bilder/Grüne Wand.png", {{10, 200, 30, 255}});
    folder.write("my walls.mtl", "newmtl old wall\nKd 1 1 1\nmap_Kd Bilder/Grüne Wand.png\n");
    const Hash clean = load("a.obj", "mtllib my walls.mtl\nusemtl old wall\n" + triangle)->content;
    folder.write("Sub/Other.MTL", "\xef\xbb\xbfnewmtl  old wall \r\n\tkd 1\r\nMAP_KD ..\\bilder\\GRÜNE wand.PNG");
    const auto messy = load("B.OBJ",
                            "\xef\xbb\xbfmtllib sub\\other.mtl\r\nusemtl old wall\r\nv 0 0 0 # first\r\nv\t+1. 0 0\r\n"
                            "v 0 1e0 0\r\nvt 0 0\r\nvt 1 0\r\nvt 0 1\r\nf -3/-3/0 -2/-2/0 \\\r\n -1/-1/0");
    EXPECT_EQ(messy->content, clean);
    EXPECT_EQ(messy->materials.at(0).base_color_texture.image->at(0, 0).g, 200);
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Obj, APathFromAnotherMachineIsFoundByItsEnd) {
    write_png("textures/wall.png", {{1, 2, 3, 255}});
    EXPECT_TRUE(material_of("map_Kd \"C:\\Users\\me\\maps\\wall.png\"").base_color_texture.image);
}

TEST_F(Obj, ANameInAnotherEncodingIsExplained) {
    EXPECT_FALSE(material_of("map_Kd gr\xfcn.png").base_color_texture.image);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("not UTF-8")));
}

TEST_F(Obj, AllThatIsMissingMakesOneWarning) {
    folder.write("bad.png", "not a picture");
    folder.write("m.mtl", "newmtl m\nKd 1 1 1\nmap_Kd gone.png\nmap_d bad.png\n");
    const auto scene =
        load("m.obj", "mtllib m.mtl\nmtllib lost.mtl\nusemtl m\n" + triangle + "usemtl nobody\nf 3 2 1\n");
    EXPECT_EQ(scene->triangle_count, 2);
    EXPECT_EQ(scene->materials.at(0).base_color, vec4(0.5, 0.5, 0.5, 1));
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("gone.png"), HasSubstr("bad.png"), HasSubstr("lost.mtl"),
                                            HasSubstr("nobody"))));
}

TEST_F(Obj, TextureOptionsMayBeShortOrFollowTheName) {
    write_png("my - map.png", {{128, 128, 255, 255}});
    EXPECT_EQ(material_of("bump my - map.png -bm 0.5").normal_scale, 0.5);
    const TextureUse use = material_of("map_Kd -s 2 -clamp on -blendu off my - map.png").base_color_texture;
    EXPECT_TRUE(use.image && use.wrap_u == Wrap::clamp);
    EXPECT_EQ(use.uv_transform * vec3(1, 1, 0), vec2(2, 1));
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Obj, ANumberThatCannotBeReadIsNotTakenForBlack) {
    EXPECT_EQ(material_of("Kd 0.5 # grey").base_color, vec4(0.5, 0.5, 0.5, 1));
    EXPECT_EQ(material_of("Kd 0,5 0,5 0,5").base_color.r, 0.8F);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("m.mtl:2")));
}

TEST_F(Obj, AColourOfBytesIsReadAsSrgbWithAWarning) {
    EXPECT_THAT(dvec3(material_of("Kd 230 25 25").base_color), is_at(0.791, 0.0097, 0.0097, 1e-3));
    EXPECT_EQ(material_of("Ke 230 25 25").emission, vec3(230, 25, 25));
    EXPECT_THAT(warnings, ElementsAre(testing::AllOf(HasSubstr("0 to 255"), testing::EndsWith(": m"))));
}

TEST_F(Obj, DecimalCommasAndUtf16AreNamed) {
    for (const char* line : {"v 1 -0,5 2", "vt 0,5 0,5", "vn 0 0,7 0,7"}) {
        EXPECT_THAT(refusal("a.obj", triangle + line), HasSubstr("a.obj:8: a number has a decimal comma"));
    }
    load("a.obj", triangle + "v 1 2 3 # 0,5");
    EXPECT_EQ(material_of("Kd 1 0,5 0").base_color.r, 0.8F);
    folder.write("wide.mtl", std::string("\xff\xfen\0e\0w\0", 8));
    load("a.obj", "mtllib wide.mtl\nusemtl m\n" + triangle);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("decimal comma"), HasSubstr("wide.mtl: is UTF-16")));
}

TEST_F(Obj, DissolveAndTransparencyBlend) {
    EXPECT_EQ(material_of("d 1\nTr 0").alpha_mode, AlphaMode::opaque);
    EXPECT_EQ(material_of("Tr 1").alpha_mode, AlphaMode::opaque);
    EXPECT_EQ(material_of("d 0.25").alpha_mode, AlphaMode::blend);
    EXPECT_EQ(material_of("d 0.25").base_color.a, 0.25);
    EXPECT_EQ(material_of("d 0.5\nTr 0.25").base_color.a, 0.5);
    EXPECT_EQ(material_of("Tr 0.25").base_color.a, 0.75);
}

TEST_F(Obj, AFilterMakesGlassUnlessAnExporterMeansSomethingElse) {
    const Material glass = material_of("Kd 0.1 0.1 0.1\nTf 1 0.5 0.25");
    EXPECT_EQ(glass.transmission, 1);
    EXPECT_EQ(glass.base_color, vec4(1, 0.5, 0.25, 1));
    for (const char* grey : {"Tf 0.5\nillum 4", "Tf 1 1 1\nillum 7"}) EXPECT_TRUE(material_of(grey).is_glass()) << grey;
    for (const char* other : {"Tf 1 1 1\nillum 2", "Tf 1 1 1\nillum 4", "Tf 0 0 0\nillum 7", "Tf 0.3\nd 0.3\nillum 4",
                              "Tf 1 0.5 0\nillum 2"})
        EXPECT_FALSE(material_of(other).is_glass()) << other;
}

TEST_F(Obj, MayasTfIsAnOpacity) {
    const std::string maya = "illum 4\r\nKd 0.50 0.50 0.50\r\nNi 1.00\r\n";
    EXPECT_EQ(material_of(maya + "Tf 0.25 0.25 0.00").base_color, vec4(0.75, 0.75, 1, 1));
    EXPECT_TRUE(material_of(maya + "Tf 0.00 0.00 0.00").is_glass());
    for (const char* opaque : {"Tf 1.00 1.00 1.00", ""}) EXPECT_FALSE(material_of(maya + opaque).is_glass());
}

TEST_F(Obj, FacesBackToBackShowOnlyTheirFronts) {
    folder.write("m.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
    const auto scene = load("m.obj",
                            "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 5\n"
                            "usemtl red\nf 1 2 3 4\nf 1 2 5\nusemtl blue\nf 2 1 4 3\n");
    for (const Mesh& mesh : placed_static_meshes(*scene))
        EXPECT_EQ(scene->materials[mesh.material].double_sided, mesh.triangles.size() == 1) << mesh.name;
    EXPECT_EQ(scene->static_instances.size(), 3);
}

TEST_F(Obj, FindsTexturesThroughDoubledBackslashesAndDecomposedAccents) {
    write_png("Maps/caf\u00e9.png", {{1, 2, 3, 255}});
    for (const std::string path : {"Maps\\\\caf\u00e9.png", "maps/CAFE\u0301.png"})
        EXPECT_TRUE(material_of("map_Kd " + path).base_color_texture.image) << path;
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Obj, AnOpacityMapIsGreyOrAlpha) {
    write_png("color.png", {{9, 8, 7, 255}});
    write_png("grey.png", {{0, 0, 0, 255}, {255, 255, 255, 255}});
    write_png("alpha.png", {{255, 255, 255, 0}, {0, 0, 0, 255}});
    for (const std::string mask : {"grey.png", "alpha.png"}) {
        const Material material = material_of("Kd 0.5 0.5 0.5\nmap_Kd color.png\nmap_d " + mask);
        EXPECT_THAT(material.base_color_texture.image->pixels, ElementsAre(Rgba8(9, 8, 7, 0), Rgba8(9, 8, 7, 255)));
        EXPECT_EQ(material.base_color, vec4(1));
        EXPECT_EQ(shadow_opacity(material).cutoff, 0.5);
    }
}

TEST_F(Obj, AHeightMapBecomesNormalsThatLeanDownhill) {
    std::vector<Rgba8> ramp(32);
    for (int x = 0; x < 32; ++x) ramp[x] = Rgba8(vec4(vec3(x < 16 ? 0 : 255), 255));
    write_png("step.png", ramp);
    const Material material = material_of("map_bump -bm 2 step.png");
    EXPECT_LT(material.normal_texture.image->at(16, 0).r, 120);
    EXPECT_EQ(material.normal_texture.image->at(8, 0), Rgba8(128, 128, 255, 255));
    EXPECT_EQ(material.normal_scale, 2);
    write_png("normals.png", {{100, 140, 250, 255}});
    EXPECT_EQ(material_of("map_Bump normals.png").normal_texture.image->at(0, 0).r, 100);
}

TEST_F(Obj, HighlightsFollowKsAndNs) {
    EXPECT_EQ(material_of("Ns 50").specular, 0);
    EXPECT_EQ(material_of("Ks 0.5 0.5 0.5").specular, 1);
    EXPECT_FLOAT_EQ(material_of("Ns 30").roughness, 0.5);
    EXPECT_EQ(material_of("Ns 30").base_color, vec4(0.8F, 0.8F, 0.8F, 1));
}

TEST_F(Obj, TextureCoordinatesRunDownTheImage) {
    const Mesh mesh = placed_static_meshes(*load("t.obj", triangle)).at(0);
    EXPECT_THAT(mesh.uvs, ElementsAre(vec2(0, 1), vec2(1, 1), vec2(0, 0)));
    write_png("a.png", {{1, 2, 3, 255}});
    const glm::mat3x2 transform = material_of("map_Kd -s 2 3 1 -o 0.5 0.25 0 a.png").base_color_texture.uv_transform;
    EXPECT_EQ(transform * vec3(1, 0, 1), vec2(2.5, 1 - 3.25));
}

TEST_F(Obj, MeshesAreNamedAfterTheirObjectsAndSplitByMaterial) {
    const auto scene = load("town.obj", "o gate\nusemtl a\n" + triangle + "usemtl b\nf 1 2 3\ng door\nf 1 2 3\n");
    std::vector<std::string> names;
    for (const Mesh& mesh : placed_static_meshes(*scene)) names.push_back(mesh.name);
    EXPECT_THAT(names, ElementsAre("town/gate", "town/gate", "town/gate/door"));
}

TEST_F(Obj, DegenerateFacesAreDroppedAndBadNormalsMended) {
    const auto scene = load(
        "d.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 2 0 0\nvn nan nan nan\nf 1 1 2\nf 1 2 4\nf 1 2\nf 1//1 2//1 3//1\n");
    EXPECT_EQ(scene->triangle_count, 1);
    EXPECT_THAT(placed_static_meshes(*scene).at(0).normals, Each(vec3(0, 0, 1)));
}

TEST_F(Obj, WindingFollowsNormalsThatSayItIsInsideOut) {
    const Mesh mesh =
        placed_static_meshes(*load("i.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 -2\nf 1//1 2//1 3//1\n")).at(0);
    EXPECT_LT(area_of(mesh, mesh.triangles.at(0)).z, 0);
    EXPECT_THAT(mesh.normals, Each(vec3(0, 0, -1)));
}

TEST_F(Obj, BadFilesAreRefusedWithTheCause) {
    EXPECT_THAT(refusal("a.obj", triangle + "f 1 2 9\n"), HasSubstr("a.obj: there is no vertex 9"));
    EXPECT_THAT(refusal("a.obj", triangle + "f 1 2 -4\n"), HasSubstr("a.obj: there is no vertex -4"));
    EXPECT_THAT(refusal("a.obj", triangle + "f 1 2 x\n"), HasSubstr("a.obj:8:"));
    EXPECT_THAT(refusal("a.obj", triangle + "f 1 2"), HasSubstr("a.obj: the file ends"));
    EXPECT_THAT(refusal("a.obj", "\r\nv 0 nan 0\r\n"), HasSubstr("a.obj:2: a vertex needs"));
    EXPECT_THAT(refusal("a.obj", std::string("v\0\1\2", 4)), HasSubstr("binary"));
    EXPECT_THAT(refusal("a.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n"), HasSubstr("a.obj: has no triangles"));
    EXPECT_THAT(refusal("a.obj", "v 0 0 0\nv 1e30 0 0\nv 0 1e30 0\nf 1 2 3"), HasSubstr("limit"));
    EXPECT_THAT(refusal("a.max", "x"), HasSubstr("use .obj, .gltf, .glb, .fbx"));
}

TEST_F(Obj, VerticesWithoutAColourLeaveTheOthersTheirs) {
    for (const std::string red : {"1 0 0", "255 0 0"}) {
        const auto scene = load("m.obj", "v 0 0 0 " + red + "\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        EXPECT_THAT(placed_static_meshes(*scene).at(0).colors, ElementsAre(vec4(1, 0, 0, 1), vec4(1), vec4(1)));
    }
    EXPECT_THAT(placed_static_meshes(*load("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")).at(0).colors,
                ElementsAre());
}

TEST_F(Obj, ARoughnessOfZeroIsAMirror) {
    folder.write("m.mtl", "newmtl mirror\nPr 0\n");
    const auto scene = load("m.obj", "mtllib m.mtl\nusemtl mirror\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    EXPECT_EQ(scene->materials[placed_static_meshes(*scene).at(0).material].roughness, 0);
}

}  // namespace
}  // namespace gnomon::test
