// Clean texels: walls, sheets, gutters, seams, pages and the budget.
#include <gmock/gmock.h>

#include <set>

#include "bake/finish/finish_layers.h"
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

BakeInput small_yard(float scale = 1) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 3 * scale), ball(scale * vec3(1, 1, 0), 0.8F * scale),
                                  box(scale * vec3(-2, 0, -1), scale * vec3(-1, 1.5F, 1))});
    input.lights = {sun_light({0.5, -0.75, -0.43})};
    input.settings.texels_per_metre /= scale;
    return input;
}

bake::Atlas unwrap(const BakeInput& input) {
    return bake::unwrap({input.scene, input.settings}, {Progress(), "unwrap"});
}

void expect_alike(const Baked& first, const Baked& second, float scale, double tolerance) {
    vec4 difference(0);
    for (uint32_t index = 0; index < 500; ++index) {
        const vec2 place = 5.9F * (even_point(index, 0) - 0.5F);
        const vec3 from(place.x, 3, place.y);
        difference += glm::abs(first.seen(from, down) - second.seen(scale * from, down)) / 500.0F;
    }
    EXPECT_LT(difference.r, tolerance);
    EXPECT_LT(difference.a, tolerance);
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

TEST(Sheets, AreLitOnEachSideInItsOwnRight) {
    for (const float facing : {1.0F, -1.0F}) {
        BakeInput input = make_input({floor_tile({0, 0, 0}, 3), quad({0, 1, 0}, {facing, 0, 0}, {0, 1, 0})});
        input.sky.scale = vec3(0);
        input.lights = {sun_light({0, -0.5, -1})};
        const Baked baked(input);
        const vec4 sunny = baked.seen({0, 0.5F, 1}, {0, 0, -1});
        const vec4 shady = baked.seen({0, 0.5F, -1}, {0, 0, 1});
        EXPECT_NEAR(sunny.a, 1, 1e-4);
        EXPECT_EQ(shady.a, 0);
        EXPECT_GT(sunny.r, 3 * shady.r);
    }
}

TEST(Sheets, AreToldFromTheSkinsOfSolids) {
    const bake::Atlas atlas = unwrap(make_input({ball({0, 0, 0}, 1), quad({0, 0, 3}, {1, 0, 0}, {0, 1, 0})}));
    for (uint32_t triangle = 0; triangle < atlas.geometry->triangle_count(); ++triangle) {
        ASSERT_EQ(atlas.face(triangle, true).chart >= 0, atlas.geometry->mesh_index(triangle) == 1);
    }
}

TEST(Gutters, KeepPoisonInUnownedTexelsFromShowing) {
    BakeInput input = small_yard();
    edit_scene(input, [](Scene& scene) { add_static_mesh(scene, box({0, 0, 2}, {0.02F, 2, 2.02F})); });
    const Baked clean(input);
    Baked poisoned(input);
    Image<vec4>& page = poisoned.lighting.pages.at(0);
    page = Image<vec4>(page.size(), vec4(100));
    std::set<uint32_t> owned;
    const bake::Atlas atlas = unwrap(input);
    for (const bake::FlatChart& chart : atlas.charts) {
        for (const bake::Run& run : chart.footprint) {
            for (int x = run.first; x <= run.last; ++x) {
                const uint32_t cell = atlas.cell(chart, {x, run.y});
                ASSERT_TRUE(owned.insert(cell).second) << "two charts share a texel";
                page.pixels.at(cell) = clean.lighting.pages[0].pixels.at(cell);
            }
        }
    }
    ASSERT_LT(owned.size(), page.pixels.size());
    for (uint32_t index = 0; index < 20000; ++index) {
        const vec2 place = 5.999F * (even_point(index, 0) - 0.5F);
        const vec3 eye(2 * std::sin(index), 3, 2 * std::cos(index));
        const vec3 way = vec3(place.x, 0, place.y) - eye;
        ASSERT_LT(glm::length(clean.seen(eye, way) - poisoned.seen(eye, way)), 0.01);
    }
}

TEST(Seams, BetweenModelsCloseInAllFourChannels) {
    // Tiles of different sizes, so that their grids do not line up, and they meet in a T-junction.
    const BakeInput input = make_input({floor_tile({-1.5F, 0, 0}, 1.5F), floor_tile({1.17F, 0, 0.1F}, 1.17F)});
    const Progress progress;
    const bake::Stage stage{progress, "seams"};
    bake::Surfaces surfaces{unwrap(input)};
    surfaces.texels = bake::list_texels(surfaces.atlas, stage);
    bake::place_anchors(surfaces, stage);
    std::vector<bake::Shade> shades;
    std::vector<bake::Estimate> estimates;
    for (const bake::Texel& texel : surfaces.texels.list) {
        const float value = (texel.position.x < 0 ? 0.4F : 0.6F) + 0.1F * std::sin(3 * texel.position.z);
        shades.push_back({.visible = value, .facing = true});
        estimates.push_back({{vec3(value)}});
    }
    const bake::Seams seams = bake::find_seams(surfaces, stage);
    const bake::Plane<float> mask = bake::finish_mask(surfaces, seams, shades, stage);
    const bake::Plane<vec3> light = bake::finish_light(surfaces, seams, estimates, {}, stage).steady;
    Baked baked(input);
    for (size_t cell = 0; cell < mask.size(); ++cell)
        baked.lighting.pages[0].pixels.at(cell) = {light[cell], mask[cell]};
    for (int step = -45; step < 50; ++step) {
        const vec4 jump = baked.on_floor(-1e-4F, 0.02F * step) - baked.on_floor(1e-4F, 0.02F * step);
        EXPECT_LT(glm::length(jump), 0.005) << step;
    }
    EXPECT_NEAR(baked.on_floor(-0.6F, 0).r, 0.4, 1e-3);
}

TEST(Charts, OfASpiralRampDoNotOverlap) {
    Mesh ramp;
    for (uint32_t step = 0; step <= 64; ++step) {
        const vec3 out(std::sin(step * pi / 16), 0, std::cos(step * pi / 16));
        for (const float radius : {1.0F, 3.0F}) {
            ramp.positions.push_back(radius * out + vec3(0, step / 32.0F, 0));
            ramp.normals.emplace_back(0, 1, 0);
        }
        if (step == 64) break;
        ramp.triangles.push_back(uvec3(0, 1, 3) + 2 * step);
        ramp.triangles.push_back(uvec3(0, 3, 2) + 2 * step);
    }
    BakeInput input = make_input({ramp});
    input.lights = {sun_light({0, -1, 0})};
    const Baked baked(input);
    for (float angle = 0.3F; angle < 6; angle += 0.1F) {
        const vec3 place(2 * std::sin(angle), angle / (2 * pi) + 0.5F, 2 * std::cos(angle));
        EXPECT_LT(baked.seen(place, down).a, 0.01) << angle;
        EXPECT_GT(baked.seen(place - down, down).a, 0.99) << angle;
    }
}

TEST(Atlas, TakesAsManyPagesAsItNeeds) {
    BakeInput input = small_yard();
    input.settings.samples = 64;
    const Baked one_page(input);
    input.settings.max_atlas_size = 32;
    const Baked many_pages(input);
    EXPECT_EQ(one_page.lighting.pages.size(), 1U);
    EXPECT_GT(many_pages.lighting.pages.size(), 4U);
    EXPECT_LE(many_pages.lighting.pages[0].width, 32);
    EXPECT_LE(many_pages.lighting.pages[0].height, 32);
    EXPECT_NEAR(many_pages.density_on_floor(0, 2), 8, 0.5);
    expect_alike(one_page, many_pages, 1, 0.015);
}

TEST(Atlas, IsTheSameAtAnyScale) {
    const Baked usual(small_yard());
    for (const float scale : {0.01F, 1000.0F}) expect_alike(usual, Baked(small_yard(scale)), scale, 0.01);
}

TEST(Atlas, FollowsEachModelsTexelScale) {
    BakeInput input = make_input({floor_tile({-2, 0, 0}, 2), floor_tile({2, 0, 0}, 2)});
    const Hash key = bake_key(input);
    edit_scene(input, [](Scene& scene) { scene.models[1].texel_scale = 0.25; });
    EXPECT_NE(bake_key(input), key);
    const Baked baked(input);
    EXPECT_NEAR(baked.density_on_floor(-2, 0), 8, 0.01);
    EXPECT_NEAR(baked.density_on_floor(2, 0), 2, 0.01);
}

TEST(Budget, TakesTexelsFromABarePlainAndNotFromShadowEdges) {
    Mesh plain{.triangles = {{0, 1, 2}}, .positions = {{-2000, 0, -900}, {0, 0, 2000}, {2000, 0, -900}}};
    plain.normals.assign(3, -down);
    BakeInput input = make_input({plain, box({0, 0, 0}, {0.5F, 10, 0.5F})});
    input.lights = {sun_light({1, -0.25, 0}, 0.1)};
    input.settings = {.samples = 4, .max_texels = 100'000};
    const Baked baked(input);
    EXPECT_LE(baked.result.covered_texels, 100'000U);
    EXPECT_THAT(baked.result.warnings, testing::ElementsAre(testing::HasSubstr("\"mesh0\"")));
    for (const float x : {2.0F, 20.0F, 38.0F}) {
        EXPECT_NEAR(baked.density_on_floor(x, 0), 8, 0.5) << x;
        EXPECT_LT(baked.on_floor(x, 0.25F).a, 0.02) << x;
        EXPECT_GT(baked.on_floor(x, 0.75F).a, 0.98) << x;
    }
    EXPECT_LT(baked.density_on_floor(-300, 100), 0.5);
    EXPECT_NEAR(baked.on_floor(-300, 100).a, 1, 1e-4);
}

TEST(Budget, HoldsForAnyDensityAndRefusesWhatCannotFit) {
    BakeInput input = small_yard();
    input.settings = {.texels_per_metre = 1e5, .samples = 1, .max_texels = 20'000};
    EXPECT_THAT(Baked(input).result.covered_texels, testing::AllOf(testing::Le(20'000U), testing::Gt(10'000U)));
    input.settings.max_texels = 2'000'000'000;
    EXPECT_THAT([&] { bake_lighting(input, {}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("bake.max_texels")));
}

}  // namespace
}  // namespace gnomon::test
