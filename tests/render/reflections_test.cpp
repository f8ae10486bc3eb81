#include "core/image_io.h"
#include "stage.h"
#include "support/gltf_builder.h"
#include "support/painted_sky.h"

namespace gnomon {
namespace {

class Reflections : public test::Stage {
protected:
    Reflections() {
        description.lights.clear();
        description.sky.color = dvec3(0);
        description.bake = {.texels_per_metre = 4};
    }

    static void polish(ModelPlacement& model, double roughness, double metalness = 1) {
        model.parts = {{.name = "*", .color = dvec3(1), .roughness = roughness, .metalness = metalness}};
    }

    /// Upright, and facing along z.
    ModelPlacement& add_wall(const dvec3& position, double side, std::string_view material = "Kd 0 0 0") {
        ModelPlacement& wall = add_plate(position, side, material);
        wall.rotation = {90, 0, 0};
        return wall;
    }

    /// A closed cube of 4 m, whose wall at +z glows in two halves.
    void add_room(double x, std::string_view left, std::string_view right) {
        add_box({x, 2.01, 0}, dvec3(4)).parts = {{.name = "*", .color = dvec3(0)}};
        for (const double y : {1.0, 3.0}) {
            add_wall({x - 1, y, 1.99}, 2, fmt::format("Kd 0 0 0\nKe {}", left));
            add_wall({x + 1, y, 1.99}, 2, fmt::format("Kd 0 0 0\nKe {}", right));
        }
    }
};

TEST_F(Reflections, WhiteMetalUnderAnEvenSkyShowsThatSky) {
    description.sky.color = {0.3, 0.4, 0.6};
    description.models.clear();
    add_box({0, 0, 0}, dvec3(2)).rotation = {20, 30, 0};
    for (const double roughness : {0.1, 0.3, 0.6, 1.0}) {
        polish(description.models.front(), roughness);
        bake();
        const Image<vec4> picture = draw(frame(View::shaded));
        EXPECT_LT(test::largest_difference(picture, Image<vec4>(picture.size(), {0.3, 0.4, 0.6, 1})), 0.01)
            << roughness;
    }
}

/// A grey dielectric, seen and lit head on. Its reflectance is 0.5 min(0.04 (50, 5, 0), 1) = (0.5, 0.1, 0).
class TintedDielectric : public Reflections {
protected:
    vec3 seen(double roughness) {
        test::GltfBuilder file;
        file.add("nodes", {{"mesh", file.triangle_mesh()}});
        file.document["meshes"][0]["primitives"][0]["material"] = file.add(
            "materials",
            {{"pbrMetallicRoughness",
              {{"baseColorFactor", {0.5, 0.5, 0.5, 1}}, {"metallicFactor", 0}, {"roughnessFactor", roughness}}},
             {"extensions",
              {{"KHR_materials_specular", {{"specularFactor", 0.5}, {"specularColorFactor", {50, 5, 0}}}}}}});
        description.models = {{.file = folder.write("tinted.glb", file.glb())}};
        camera() = {.position = {0.25, 0.25, 5}, .target = {0.25, 0.25, 0}, .fov = 2};
        bake();
        return draw_at(View::shaded, camera().target);
    }

    const vec3 reflectance{0.5, 0.1, 0};
    const vec3 scattered{0.5 * (1 - 0.5)};  // What the largest channel leaves, so it has no tint.
};

TEST_F(TintedDielectric, HasATintedHighlight) {
    description.lights = {{.direction = {0, 0, -1}, .intensity = pi}};
    // At a roughness of 1, the lobe's peak is 1 / (4 pi).
    EXPECT_LT(glm::distance(seen(1), scattered + reflectance / 4.0F), 0.003);
}

TEST_F(TintedDielectric, TintsTheSkyThatItMirrors) {
    description.sky.color = dvec3(1);
    for (const bool probes : {true, false}) {
        description.bake.reflections = probes;
        EXPECT_LT(glm::distance(seen(0), scattered + reflectance), 0.02) << probes;
    }
}

TEST_F(Reflections, AMirrorShowsEachThingWhereItIs) {
    add_room(0, "1 0 0", "0 1 0");
    polish(add_wall({0, 2, -1.95}, 3.5), 0.1);
    camera() = {.position = {1.5, 2, 0}, .target = {0.8, 2, -2}};
    bake();
    // The ray to the halves' border at x = 0 meets the mirror at x = 1.5 * 3.94 / 5.89.
    EXPECT_LT(glm::distance(vec3(draw_at(View::shaded, {0.88, 2, -1.95})), vec3(1, 0, 0)), 0.1);
    EXPECT_LT(glm::distance(vec3(draw_at(View::shaded, {1.12, 2, -1.95})), vec3(0, 1, 0)), 0.1);
}

TEST_F(Reflections, EachRoomHasItsOwnAndNoneShowsTheSky) {
    description.sky.color = {0, 0, 5};
    add_room(0, "1 0 0", "1 0 0");
    add_room(4.1, "0 1 0", "0 1 0");
    for (const double x : {0.0, 4.1}) polish(add_wall({x, 2, -1.95}, 3.9), 0.2);
    polish(add_box({4.1, 1, 0}, dvec3(0.5)), 0.2);
    description.models.back().dynamic = true;
    bake();
    const auto seen = [&](const dvec3& point) {
        camera() = {.position = point + dvec3(0, 0, 1), .target = point};
        return vec3(draw_at(View::shaded, point));
    };
    EXPECT_LT(glm::distance(seen({1.5, 2, -1.95}), vec3(1, 0, 0)), 0.2);
    EXPECT_LT(glm::distance(seen({2.6, 2, -1.95}), vec3(0, 1, 0)), 0.2);
    EXPECT_LT(glm::distance(seen({4.1, 1, 0.25}), vec3(0, 1, 0)), 0.2);
}

TEST_F(Reflections, GlassMirrorsAFewPercent) {
    add_room(0, "10 0 0", "10 0 0");
    add_wall({0, 2, -1}, 2, "Kd 1 1 1\nTf 1 1 1\nillum 7").parts = {{.name = "*", .roughness = 0.1}};
    camera() = {.position = {0, 2, 0}, .target = {0, 2, -1}};
    bake();
    EXPECT_NEAR(draw_at(View::shaded, {0, 2, -1}).r, 0.4, 0.08);
}

TEST_F(Reflections, TheSkysImageTurnsInTheBackgroundTheBakeAndTheMirror) {
    description.sky = {
        .image = folder.write("sky.exr", test::PaintedSky(64, vec3(0)).disc({1, 0, 0}, 60, vec3(1)).exr()),
        .sun = false};
    description.models.clear();
    polish(add_wall({0, 0, 0}, 1), 0.1);
    add_wall({2, 0, 0}, 1, "Kd 1 1 1");
    camera() = {.position = {0, 0, 5}, .target = {0, 0, 0}};
    description.sky.rotation = -90;  // From +x to +z.
    bake();
    const float radiance = 1 / (2 * pi * (1 - std::cos(pi / 6)));
    EXPECT_NEAR(draw_at(View::shaded, {0, 0, 0}).r, radiance, 0.03);
    EXPECT_NEAR(draw_at(View::shaded, {2, 0, 0}).r, (1 + std::cos(pi / 6)) / 2 / pi, 0.015);
    camera().target = {0, 0, 10};
    EXPECT_NEAR(draw_at(View::shaded, {0, 0, 10}).r, radiance, 0.03);
}

TEST_F(Reflections, AreBakedOnlyForGlossyMaterialsAndIfWanted) {
    description.sky.color = dvec3(1);
    polish(description.models.front(), 0.9, 0);
    bake();
    EXPECT_TRUE(baked->reflections.places.empty());
    polish(description.models.front(), 0.5, 0);
    bake();
    EXPECT_EQ(baked->reflections.places.size(), 1);
    description.bake.reflections = false;
    bake();
    EXPECT_TRUE(baked->reflections.places.empty());
}

}  // namespace
}  // namespace gnomon
