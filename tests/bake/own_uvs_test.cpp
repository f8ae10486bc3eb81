// Baking into a model's own UVs.
#include <gmock/gmock.h>

#include "support/folders.h"
#include "test_scenes.h"

namespace gnomon::test {
namespace {

/// A quad with these corners of the second UV set.
Mesh mapped(Mesh quad, const vec2& low, const vec2& high) {
    quad.second_uvs = {low, {high.x, low.y}, high, {low.x, high.y}};
    return quad;
}

/// The first `count` meshes become one model that has its own UVs.
BakeInput with_own_uvs(BakeInput input, int count) {
    edit_scene(input, [count](Scene& scene) {
        for (int index = 0; index < count; ++index) scene.static_instances[index].model = 0;
        scene.models[0].lightmap_uv = LightmapUv::own;
    });
    return input;
}

/// Two halves of a floor, whose UVs are `gap` apart. The square has 64 texels a side.
Warnings warnings_for_gap(float gap) {
    Mesh floor = mapped(floor_tile({-2, 0, 0}, 1.5F), {0, 0}, {0.5F, 0.5F});
    const Mesh other = mapped(floor_tile({2, 0, 0}, 1.5F), {0.5F + gap, 0}, {1, 0.5F});
    floor.triangles.insert(floor.triangles.end(), {{4, 5, 6}, {4, 6, 7}});
    floor.positions.insert(floor.positions.end(), other.positions.begin(), other.positions.end());
    floor.second_uvs.insert(floor.second_uvs.end(), other.second_uvs.begin(), other.second_uvs.end());
    floor.normals.resize(8, floor.normals[0]);
    floor.uvs.clear();
    return Baked(with_own_uvs(make_input({floor}), 1)).result.warnings;
}

TEST(OwnUvs, ThePageIsTheAuthorsSquareAndHoldsTheSameLight) {
    const Mesh floor = mapped(floor_tile({0, 0, 0}, 4), {1, 0}, {0, 1});  // Mirrored, and out to the page's edges.
    BakeInput input = make_input({floor, box({-1, 0, -1}, {1, 2, 1})});
    input.lights = {sun_light({1, -1, 0})};
    input.settings.samples = 64;
    const Baked generated(input);
    const TempFolder cache;
    const Baked own(with_own_uvs(input, 1), {.cache_folder = cache.path()});
    EXPECT_THAT(own.result.warnings, testing::IsEmpty());
    const AtlasLayout& layout = *own.lighting.layout;
    EXPECT_EQ(layout.page_size, ivec2(64));
    for (size_t face = 0; face < floor.triangles.size(); ++face) {
        EXPECT_EQ(layout.meshes[0].front[face].page, 0);
        for (int corner = 0; corner < 3; ++corner) {
            EXPECT_EQ(layout.meshes[0].front[face].uvs[corner], floor.second_uvs[floor.triangles[face][corner]]);
        }
    }
    for (const float x : {-3.99F, -1.2F, 1.2F, 2.8F, 3.2F, 3.99F}) {
        EXPECT_NEAR(own.on_floor(x, 0.3F).r, generated.on_floor(x, 0.3F).r, 0.04) << x;
        EXPECT_NEAR(own.on_floor(x, 0.3F).a, x > 1 && x < 3 ? 0 : 1, 0.02) << x;  // The box's shadow.
    }
    EXPECT_NEAR(own.seen({-3, 1, 0}, {1, 0, 0}).r, generated.seen({-3, 1, 0}, {1, 0, 0}).r, 0.04);
    EXPECT_NEAR(own.seen({3, -1, 3}, {0, 1, 0}).r, 1, 0.02);  // The floor's back.

    const Baked cached(with_own_uvs(input, 1), {.cache_folder = cache.path()});
    EXPECT_TRUE(cached.result.cached);
    expect_same(own.lighting, cached.lighting);
}

TEST(OwnUvs, AnIslandMayBendRoundATube) {
    constexpr unsigned sides = 24;
    Mesh tube;
    for (unsigned step = 0; step <= sides; ++step) {
        const vec3 normal(std::sin(2 * pi * (step % sides) / sides), 0, std::cos(2 * pi * (step % sides) / sides));
        for (const float height : {0.0F, 2.0F}) {
            tube.positions.push_back(normal + vec3(0, height, 0));
            tube.normals.push_back(normal);
            tube.second_uvs.emplace_back(0.05F + 0.9F * step / sides, 0.1F + 0.15F * height);
        }
        const uvec3 first(2 * step);
        if (step < sides) tube.triangles.insert(tube.triangles.end(), {first + uvec3(0, 2, 1), first + uvec3(1, 2, 3)});
    }
    BakeInput input = make_input({tube, floor_tile({0, 0, 0}, 4)});
    input.lights = {sun_light({1, -1, 0.3})};
    input.settings.samples = 64;
    const Baked generated(input);
    const Baked own(with_own_uvs(input, 1));
    EXPECT_THAT(own.result.warnings, testing::IsEmpty());
    for (float angle = -0.01F; angle < 2 * pi; angle += 0.4F) {
        const vec3 outwards(std::sin(angle), 0, std::cos(angle));
        const vec3 from = 2.0F * outwards + vec3(0, 1, 0);
        EXPECT_NEAR(own.seen(from, -outwards).r, generated.seen(from, -outwards).r, 0.05) << angle;
    }
}

TEST(OwnUvs, OverlapsAndNarrowMarginsAreReportedByMesh) {
    using testing::AllOf, testing::ElementsAre, testing::HasSubstr;
    EXPECT_THAT(warnings_for_gap(3.0F / 64), ElementsAre());
    EXPECT_THAT(warnings_for_gap(1.0F / 64), ElementsAre(AllOf(HasSubstr("too close"), HasSubstr("\"mesh0\""))));
    EXPECT_THAT(warnings_for_gap(0), ElementsAre(HasSubstr("too close")));
    EXPECT_THAT(warnings_for_gap(-0.1F), ElementsAre(AllOf(HasSubstr("overlap"), HasSubstr("\"mesh0\""))));
}

TEST(OwnUvs, MeshesThatEachFillTheSquareKeepTheirOwnLight) {
    BakeInput input = make_input({mapped(floor_tile({-3, 0, 0}, 1), vec2(0), vec2(1)),
                                  mapped(floor_tile({3, 0, 0}, 1), vec2(0), vec2(1)), floor_tile({3, 1, 0}, 2)});
    input.lights = {sun_light({0, -1, 0})};
    const Baked own(with_own_uvs(input, 3));
    EXPECT_THAT(own.result.warnings, testing::ElementsAre(testing::HasSubstr("\"mesh0\", mesh \"mesh1\" overlap each"),
                                                          testing::HasSubstr("no second UV set in mesh \"mesh2\"")));
    for (const float offset : {-0.99F, 0.0F, 0.99F}) {
        EXPECT_NEAR(own.on_floor(offset - 3, offset).a, 1, 0.01);
        EXPECT_NEAR(own.on_floor(offset + 3, offset).a, 0, 0.01);
    }
}

TEST(OwnUvs, TheBudgetHoldsAndOddUvsAreNamed) {
    BakeInput input = with_own_uvs(make_input({mapped(floor_tile({0, 0, 0}, 50), vec2(0), vec2(1.5F))}), 1);
    input.settings.max_texels = 10'000;
    const Baked own(input);
    EXPECT_LE(own.result.covered_texels, 10'000);
    EXPECT_THAT(own.result.warnings,
                testing::IsSupersetOf({testing::HasSubstr("outside 0 to 1"), testing::HasSubstr("lower the density")}));
    EXPECT_NEAR(
        Baked(with_own_uvs(make_input({mapped(floor_tile({0, 0, 0}, 1), vec2(0.3F), vec2(0.3F))}), 1)).on_floor(0, 0).r,
        1, 0.01);
    EXPECT_THAT(
        [] {
            Baked(with_own_uvs(make_input({floor_tile({0, 0, 0}, 1)}), 1));
        },
        testing::ThrowsMessage<Error>(testing::HasSubstr("no second UV set")));
}

}  // namespace
}  // namespace gnomon::test
