// Sample points next to walls and inside solids.
#include <gmock/gmock.h>

#include "test_scenes.h"
#include "trace/sampling.h"

namespace gnomon::test {
namespace {

Mesh turned(Mesh mesh, float angle) {
    const mat3 turn(std::cos(angle), 0, -std::sin(angle), 0, 1, 0, std::sin(angle), 0, std::cos(angle));
    for (vec3& position : mesh.positions) position = turn * position;
    for (vec3& normal : mesh.normals) normal = turn * normal;
    return mesh;
}

Mesh inside_out(Mesh mesh) {
    for (uvec3& triangle : mesh.triangles) std::swap(triangle.y, triangle.z);
    for (vec3& normal : mesh.normals) normal = -normal;
    return mesh;
}

/// On a floor that runs under its walls. With no thickness it is one box that faces inwards.
BakeInput sealed_room(float wall, float angle) {
    const float out = 1 + wall;
    std::vector<Mesh> meshes{floor_tile({0, 0, 0}, 2.5F)};
    const std::vector<Mesh> parts =
        wall == 0 ? std::vector{inside_out(box({-1, -0.5F, -1}, {1, 1.5F, 1}))}
                  : std::vector{box({-out, 1.5F, -out}, {out, 1.5F + wall, out}), box({-out, 0, -out}, {-1, 1.5F, out}),
                                box({1, 0, -out}, {out, 1.5F, out}), box({-1, 0, -out}, {1, 1.5F, -1}),
                                box({-1, 0, 1}, {1, 1.5F, out})};
    for (const Mesh& part : parts) meshes.push_back(turned(part, angle));
    BakeInput input = make_input(meshes);
    input.lights = {sun_light({0.5, -0.75, -0.43})};
    return input;
}

TEST(Walls, OfAnyThicknessAndAngleKeepASealedRoomBlack) {
    for (const float wall : {0.0F, 0.02F, 0.1F, 0.2F, 0.4F}) {
        for (const float angle : {0.0F, 0.3F, 0.785F}) {
            const Baked baked(sealed_room(wall, angle));
            vec4 brightest(0);
            for (int index = 0; index < 20000; ++index) {
                brightest = glm::max(brightest, baked.seen({0.1F, 0.6F, 0}, sphere_direction(index, 20000)));
            }
            EXPECT_LT(brightest.b, 0.01) << wall << " m thick, turned by " << angle;
            EXPECT_LT(brightest.a, 0.01) << wall << " m thick, turned by " << angle;
        }
    }
}

TEST(Walls, LeaveNoDarkFringeOnTheFloor) {
    BakeInput input =
        make_input({floor_tile({0, 0, 0}, 3), box({0.03F, 0, -2}, {2, 0.3F, 2})}, {{.base_color = {0, 0, 0, 1}}});
    input.lights = {sun_light({1, -1, 0})};
    input.settings.samples = 64;
    const Baked baked(input);
    for (float z = -1; z < 1; z += 0.07F) {
        EXPECT_GT(baked.on_floor(0.029F, z).r, 0.47);  // Half of the sky is left.
        EXPECT_GT(baked.on_floor(0.029F, z).a, 0.99);
    }
}

TEST(Walls, LeaveNoDarkBandAboveAnOpenBottomedPlinth) {
    for (const float height : {0.7F, 0.95F, 1.3F, 1.6F}) {
        Mesh plinth = box({-4, 0, -4}, {4, height, 4});
        plinth.triangles.erase(plinth.triangles.begin() + 6, plinth.triangles.begin() + 8);
        BakeInput input = make_input({floor_tile({0, 0, 0}, 10), box({-2, 0, -2}, {2, 8, 2}), plinth},
                                     {{.base_color = {0, 0, 0, 1}}});
        input.lights = {sun_light({-1, -1, 0})};
        input.settings = {.texels_per_metre = 2};
        const Baked baked(input);
        for (int step = -3; step <= 3; ++step) {
            const vec4 seen = baked.seen({3, height + 0.01F, 0.5F * step}, {-1, 0, 0});
            EXPECT_GT(seen.r, 0.45) << height;
            EXPECT_GT(seen.a, 0.99) << height;
        }
    }
}

TEST(Walls, OutdoorsKeepTheFloorLitOnTheirSunnySide) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 3), box({0.07F, 0, -2}, {0.09F, 0.5F, 2})});
    input.lights = {sun_light({1, -1, 0})};
    // The wall's texel is sampled on the sunny side, and the next one in the shadow.
    const Baked baked(input);
    for (float z = -1; z < 1; z += 0.07F) EXPECT_GT(baked.on_floor(0, z).a, 0.9) << z;
}

}  // namespace
}  // namespace gnomon::test
