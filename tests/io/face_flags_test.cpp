#include "io/face_flags.h"

#include <gmock/gmock.h>

#include "io/textures.h"

namespace gnomon {
namespace {

using testing::Each;

/// An upright square whose normals are all the same.
Primitive upright_card(const vec3& normal) {
    Primitive primitive{.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}};
    primitive.mesh.triangles = {{0, 1, 2}, {0, 2, 3}};
    primitive.mesh.normals.assign(4, normal);
    return primitive;
}

TEST(FaceFlags, NormalsThatPointUpAreBentAndThoseOfAFlatCardAreNot) {
    EXPECT_THAT(find_face_flags(upright_card({0, 1, 0}), {}), Each(bent_normals));
    EXPECT_THAT(find_face_flags(upright_card(glm::normalize(vec3(0, 1, -0.5F))), {}), Each(bent_normals));
    for (const vec3 normal : {vec3(0, 0, 1), vec3(0, 0, -1), glm::normalize(vec3(0, 0.2F, 1)), vec3(0)})
        EXPECT_THAT(find_face_flags(upright_card(normal), {}), Each(0));
}

TEST(FaceFlags, TheCoarsestSmoothSolidIsNotBent) {
    Primitive tetrahedron{.positions = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}};
    tetrahedron.mesh.triangles = {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}};
    for (const dvec3& corner : tetrahedron.positions) tetrahedron.mesh.normals.emplace_back(glm::normalize(corner));
    EXPECT_THAT(find_face_flags(tetrahedron, {}), Each(0));
}

TEST(FaceFlags, OneSideOfABlendedSheetRepeatsTheOtherAlongEitherDiagonal) {
    Primitive sheet = upright_card(vec3(0));
    sheet.mesh.triangles.insert(sheet.mesh.triangles.end(), {{1, 0, 3}, {1, 3, 2}, {1, 2, 0}});
    EXPECT_THAT(find_face_flags(sheet, {.alpha_mode = AlphaMode::blend}),
                testing::ElementsAre(0, 0, repeated_face, repeated_face, repeated_face));
    EXPECT_THAT(find_face_flags(sheet, {}), Each(0));
}

TEST(CrispAlpha, IsThatOfLeavesAndNotOfAVeilHoweverSmall) {
    Image<Rgba8> leaves(ivec2(128), Rgba8(0));
    for (int index = 0; index < 128 * 128; ++index) {
        const float inside = 11 - glm::length(vec2(index % 32, index / 128 % 32) - 16.0F);
        leaves.pixels[index].a = static_cast<uint8_t>(255 * std::clamp(inside / 2, 0.0F, 1.0F));
    }
    EXPECT_TRUE(has_crisp_alpha(leaves, true));
    for (const int alpha : {25, 115, 140, 230}) {
        Image<Rgba8> atlas = leaves;
        for (int index = 0; index < 16 * 16; ++index) atlas.at(3 + index % 16, 5 + index / 16).a = alpha;
        EXPECT_FALSE(has_crisp_alpha(atlas, true)) << alpha;
    }
    Image<Rgba8> ramp({2, 1}, Rgba8(0));
    ramp.at(1, 0).a = 255;
    EXPECT_FALSE(has_crisp_alpha(ramp, true));
    EXPECT_TRUE(has_crisp_alpha(ramp, false));
}

}  // namespace
}  // namespace gnomon
