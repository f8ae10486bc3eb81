// Sample points next to walls and inside solids.
#include <gmock/gmock.h>

#include <set>

#include "bake/texels/find_thin_walls.h"
#include "bake/texels/sample_points.h"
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

/// Calls `check` for rooms with walls of several thicknesses and angles.
void for_each_room(int mask_detail, const std::function<void(const Baked&, float wall, float angle)>& check) {
    for (const float wall : {0.0F, 0.02F, 0.1F, 0.2F, 0.4F}) {
        for (const float angle : {0.0F, 0.3F, 0.785F}) {
            SCOPED_TRACE(fmt::format("{} m thick, turned by {}, detail {}", wall, angle, mask_detail));
            BakeInput input = sealed_room(wall, angle);
            input.settings.mask_detail = mask_detail;
            check(Baked(input), wall, angle);
        }
    }
}

TEST(Walls, OfAnyThicknessAndAngleKeepASealedRoomBlack) {
    for (const int detail : {1, 4}) {
        for_each_room(detail, [](const Baked& baked, float /*wall*/, float /*angle*/) {
            vec4 brightest(0);
            for (int index = 0; index < 20000; ++index) {
                brightest = glm::max(brightest, baked.seen({0.1F, 0.6F, 0}, sphere_direction(index, 20000)));
            }
            EXPECT_LT(brightest.b, 0.01);
            EXPECT_LT(brightest.a, 0.01);
        });
    }
}

TEST(Walls, LeaveNoDarkLineOutsideARoom) {
    for_each_room(4, [](const Baked& baked, float wall, float angle) {
        // Along the foot of the wall that faces the sun, where half of the sky is left.
        const vec3 out(-std::cos(angle), 0, std::sin(angle));
        const vec3 along(std::sin(angle), 0, std::cos(angle));
        vec4 darkest(1);
        for (int step = -50; step <= 50; ++step) {
            const vec3 point = (1.003F + wall) * out + 0.019F * step * along;
            darkest = glm::min(darkest, baked.on_floor(point.x, point.z));
        }
        EXPECT_GT(darkest.b, 0.45);
        EXPECT_GT(darkest.a, 0.98);
    });
}

TEST(Walls, LeaveNoDarkBandWhenTheTexelsRunShort) {
    BakeInput input = sealed_room(0.02F, 0);
    const auto uncut = static_cast<int>(texel_geometry_of(input).grid.texels.size());
    for (const int most : {uncut, 2 * uncut / 3}) {
        input.settings.max_texels = most;
        const Baked baked(input);
        EXPECT_LE(baked.result.covered_texels, most);
        EXPECT_THAT(baked.result.warnings, testing::ElementsAre(testing::HasSubstr("so the density goes down")));
        for (float z = -0.9F; z < 0.9F; z += 0.1F) {
            EXPECT_GT(baked.on_floor(-1.023F, z).b, 0.45) << most;  // Half of the sky is left.
            EXPECT_LT(baked.on_floor(-0.997F, z).b, 0.01) << most;
        }
    }
}

TEST(Walls, OfAClosedCupboardLeaveNoBlotchInTheRoom) {
    // Every surface of the room glows with a radiance of 1 and reflects nothing, so the light is 1 everywhere in it.
    BakeInput input = make_input(
        {floor_tile({0, 0, 0}, 3), with_material(inside_out(box({-2.5F, -1, -2.5F}, {2.5F, 2.5F, 2.5F})), 1),
         with_material(box({-0.42F, -0.1F, -0.42F}, {0.42F, 0.32F, 0.42F}), 1),
         inside_out(box({-0.4F, -0.1F, -0.4F}, {0.4F, 0.3F, 0.4F}))},
        {{.base_color = {0, 0, 0, 1}}, {.base_color = {0, 0, 0, 1}, .emission = vec3(1), .double_sided = false}});
    input.settings.texels_per_metre = 4;
    const Baked baked(input);
    for (float along = -0.4F; along < 0.4F; along += 0.1F) {
        for (const float out : {-0.6F, -0.45F, 0.45F, 0.6F}) {
            EXPECT_NEAR(baked.on_floor(along, out).r, 1, 0.5) << along << " " << out;
            EXPECT_NEAR(baked.on_floor(out, along).r, 1, 0.5) << out << " " << along;
        }
    }
}

TEST(Sheets, KeepTheirBacksInADimRoomThatIsWoundInsideOut) {
    // Small plates with their backs to the room, whose ceiling leaves a slit along one wall.
    Mesh room = box({-2, 0, -2}, {2, 3, 2});
    for (const uvec3& triangle : {room.triangles[4], room.triangles[5]}) {
        for (int corner = 0; corner < 3; ++corner) {
            float& x = room.positions[triangle[corner]].x;
            x = std::min(x, 1.7F);
        }
    }
    std::vector<Mesh> meshes{room};
    constexpr int plates = 12;
    const auto place = [](int plate) { return vec3(0.3F * static_cast<float>(plate) - 1.7F, 1, -1.7F); };
    for (int plate = 0; plate < plates; ++plate) meshes.push_back(quad(place(plate), {-0.1F, 0, 0}, {0, 0.1F, 0}));
    const Baked baked(make_input(meshes));
    for (int plate = 0; plate < plates; ++plate) {
        const float wall = baked.seen(place(plate) + vec3(0, 0.8F, 1), {0, 0, -1}).b;
        EXPECT_GT(baked.seen(place(plate) + vec3(0, 0, 1), {0, 0, -1}).b, wall / 3) << plate;
    }
}

TEST(Walls, LeaveTheSamplePointsOfOtherChartsAsTheyWere) {
    const BakeInput input = sealed_room(0.02F, 0.3F);
    const Progress progress;
    const bake::ProgressScope scope{progress, "texels"};
    const bake::TexelGrid whole = texel_geometry_of(input).grid;
    bake::TexelGrid fresh{
        bake::cut_at_walls(whole.atlas, bake::find_thin_walls(whole, scope), input.settings, scope).value()};
    fresh.texels = bake::list_texels(fresh.atlas, scope);
    bake::TexelGrid reused = fresh;
    bake::place_sample_points(fresh, scope);
    bake::place_sample_points(reused, scope, &whole);
    const auto fields = [](const bake::Texel& texel) {
        return std::tie(texel.position, texel.normal, texel.cell, texel.chart, texel.first_triangle, texel.validity,
                        texel.crossed_by_wall);
    };
    EXPECT_TRUE(std::ranges::equal(fresh.texels.list, reused.texels.list, {}, fields, fields));
    EXPECT_EQ(fresh.texels.two_sided, reused.texels.two_sided);
}

TEST(Walls, CutTheFloorWithoutCracksOrLoss) {
    const Baked baked(sealed_room(0.02F, 0.3F));
    const std::shared_ptr<const Mesh> floor = baked.lighting.layout->meshes.at(0).cut;
    ASSERT_NE(floor, nullptr);
    double area = 0;
    std::set<std::array<float, 4>> open_edges;
    for (const uvec3& triangle : floor->triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            const vec3& from = floor->positions[triangle[corner]];
            const vec3& to = floor->positions[triangle[(corner + 1) % 3]];
            area += glm::cross(from, to).y / 2;
            if (open_edges.erase({to.x, to.z, from.x, from.z}) == 0) open_edges.insert({from.x, from.z, to.x, to.z});
            EXPECT_LT(glm::distance(floor->uvs[triangle[corner]], vec2(from.z, from.x) / 5.0F + 0.5F), 1e-5);
        }
    }
    EXPECT_NEAR(area, 25, 1e-4);
    for (const auto& [x, z, next_x, next_z] : open_edges) {
        EXPECT_FLOAT_EQ(std::max(std::abs(x + next_x), std::abs(z + next_z)), 5) << "an open edge inside the floor";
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
    input.settings.mask_detail = 1;
    // The wall's texel is sampled on the sunny side, and the next one in the shadow.
    const Baked baked(input);
    for (float z = -1; z < 1; z += 0.07F) EXPECT_GT(baked.on_floor(0, z).a, 0.9) << z;
}

}  // namespace
}  // namespace gnomon::test
