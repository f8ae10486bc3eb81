// Emissive surfaces as lights, and the direction of baked light.
#include <gmock/gmock.h>

#include "test_scenes.h"

namespace gnomon::test {
namespace {

constexpr float glow = 500;

/// A black floor under the meshes, whose material 1 glows.
BakeInput glowing(std::vector<Mesh> meshes) {
    meshes.push_back(floor_tile({0, 0, 0}, 3));
    BakeInput input = make_input(std::move(meshes), {{.base_color = {0, 0, 0, 1}, .specular = 1},
                                                     {.base_color = {0, 0, 0, 1}, .emission = vec3(glow)}});
    input.sky.scale = vec3(0);
    input.settings.samples = BakeSettings().samples;
    return input;
}

/// Irradiance / pi on the floor from a glowing cube of 10 cm, by its projected area.
double small_cube_light(const vec3& centre, float x, float z) {
    const vec3 offset = centre - vec3(x, 0, z);
    const vec3 way = glm::abs(glm::normalize(offset));
    double light = 0;
    for (int axis = 0; axis < 3; ++axis) {
        vec3 to_face = offset;
        to_face[axis] -= std::copysign(0.05F, offset[axis]);
        if (way[axis] * glm::length(offset) < 0.05F) continue;
        light += glow * 0.01 * std::abs(to_face[axis]) * to_face.y / std::pow(glm::dot(to_face, to_face), 2) / pi;
    }
    return light;
}

TEST(Emitter, ThatIsSmallGivesSmoothLightAndASharpShadow) {
    const vec3 centre(0, 2, 0);
    const Mesh cube = with_material(box(centre - 0.05F, centre + 0.05F), 1);
    const Baked baked(glowing({cube, floor_tile({-1.5F, 0.5F, 0}, 0.75F)}));  // Its shadow begins at x = -1.
    vec2 sums(0);
    for (float z = -0.7F; z < 0.7F; z += 0.13F) {
        for (float x = -0.7F; x < 2.5F; x += 0.17F) {
            const double expected = small_cube_light(centre, x, z);
            ASSERT_NEAR(baked.on_floor(x, z).r, expected, 0.04 * expected) << x << " " << z;
            sums += vec2(baked.on_floor(x, z).r, expected);
        }
        EXPECT_LT(baked.on_floor(-1.3F, z).r, 0.01 * small_cube_light(centre, -1.3F, z));
    }
    EXPECT_NEAR(sums.x / sums.y, 1, 0.01);
}

TEST(Emitter, ThatCastsNoShadowsShinesAsMuch) {
    const vec3 centre(0, 2, 0);
    Mesh cube = with_material(box(centre - 0.05F, centre + 0.05F), 1);
    cube.casts_shadows = false;
    EXPECT_NEAR(Baked(glowing({cube})).on_floor(1, 1).r / small_cube_light(centre, 1, 1), 1, 0.03);
}

TEST(Emitter, OfManyTrianglesShinesAsASphere) {
    const Baked baked(glowing({with_material(ball({0, 2, 0}, 0.1F), 1)}));
    constexpr double inscribed = 0.985;  // The mesh's area over the sphere's.
    for (float x = 0; x < 2.5F; x += 0.3F) {
        const double expected = inscribed * glow * 0.01 * 2 / std::pow(4 + x * x, 1.5);
        EXPECT_NEAR(baked.on_floor(x, 0).r, expected, 0.05 * expected) << x;
    }
}

TEST(Emitter, ShinesByItsTextureAndItsOpacity) {
    Image<Rgba8> half_dark({2, 1}, Rgba8(255));
    half_dark.at(0, 0) = {0, 0, 0, 255};
    BakeInput input = glowing({with_material(floor_tile({0, 2, 0}, 0.05F), 1)});
    edit_scene(input, [&](Scene& scene) {
        Material& material = scene.materials[1];
        material.emission_texture = {std::make_shared<const Image<Rgba8>>(half_dark)};
        material.alpha_mode = AlphaMode::blend;
        material.base_color.a = 0.4F;
    });
    EXPECT_NEAR(Baked(input).on_floor(0, 0).r / (glow * 0.01 / 4 / pi), 0.5 * 0.4, 0.015);
}

TEST(Emitter, LightsTheProbes) {
    BakeInput input = glowing({with_material(floor_tile({0, 3, 0}, 0.05F), 1)});
    input.settings.texels_per_metre = 4;
    edit_scene(input, [](Scene& scene) { scene.motion_bounds = {{-1, 0, -1}, {1, 2, 1}}; });
    const ProbeGrid probes = Baked(input).lighting.probes;
    ASSERT_EQ(probes.size, ivec3(3));
    EXPECT_NEAR(probes.cubes.at(13)[2].r, glow * 0.01 / 4 / pi, 0.01);
}

void expect_lean(const Baked& baked, const vec3& expected) {
    const vec3 lean = baked.lean_on_floor(0, 0);
    for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(lean[axis], expected[axis], 0.04) << axis;
}

TEST(Direction, PointsToALampOrAnEmitterAndIsZeroUnderEvenLight) {
    const vec3 place(-2, 2, 1);
    const vec3 lean = glm::normalize(place) - vec3(0, 2.0F / 3, 0);
    expect_lean(Baked(glowing({with_material(box(place - 0.05F, place + 0.05F), 1)})), lean);

    BakeInput input = glowing({});
    input.sky.scale = vec3(1);
    expect_lean(Baked(input), vec3(0));
    input.lights = {point_lamp(place, LightBake::all)};
    input.lights[0].intensity = pi * 27 / 2;  // As bright as the sky.
    expect_lean(Baked(input), lean / 2.0F);
    if (has_oidn()) {
        input.settings.denoiser = Denoiser::oidn;
        expect_lean(Baked(input), lean / 2.0F);
    }
    input.settings.directional = false;
    EXPECT_TRUE(Baked(input).lighting.layers.empty());
}

TEST(Direction, FollowsTheSunsBounceWithNoNewBake) {
    // A dark wall fills half of the sky. The mean direction to either half leans by 4 / (3 pi).
    BakeInput input = glowing({with_material(quad({0.3F, 50, 0}, {0, 0, 100}, {0, 50, 0}), 1)});
    edit_scene(input, [](Scene& scene) {
        scene.materials[1] = {.base_color = {0.01F, 0.01F, 0.01F, 1}};
        scene.models[0].texel_scale = 0.02;
    });
    input.lights = {sun_light({1, -0.2, 0})};
    input.sky.scale = vec3(1e-4F);
    const Baked sunny(input);
    expect_lean(sunny, {4 / (3 * pi), 0, 0});
    input.lights[0].intensity = 0;
    const Baked dull(input, {.previous = sunny.result.bake});
    EXPECT_TRUE(dull.result.cached);
    expect_lean(dull, {-4 / (3 * pi), 0, 0});
}

}  // namespace
}  // namespace gnomon::test
