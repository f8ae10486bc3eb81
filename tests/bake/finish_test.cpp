// Denoising, gutters, seams and layers.
#include <gmock/gmock.h>

#include <set>

#include "bake/bake_data.h"
#include "bake/cache.h"
#include "bake/finish/finish_layers.h"
#include "bake/finish/oidn.h"
#include "core/image_io.h"
#include "io/lightmaps/export.h"
#include "support/folders.h"
#include "test_scenes.h"
#include "trace/sampling.h"

namespace gnomon::test {
namespace {

TEST(Denoisers, LowerTheNoiseKeepTheEnergyAndLeaveAlphaAlone) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 3), floor_tile({0, 1, 0}, 1)});
    input.lights = {sun_light({0.5, -1, 0.3}, 3)};
    input.settings = {.samples = 512, .denoiser = Denoiser::none};
    const Baked truth(input);
    const auto mean_and_spread = [&](const Baked& baked) {
        vec2 sum(0);
        for (int index = 0; index < 400; ++index) {
            const vec2 place = 0.2F * vec2(index % 20, index / 20) - 2.0F;
            const float error = baked.on_floor(place.x, place.y).r - truth.on_floor(place.x, place.y).r;
            sum += vec2(error, std::abs(error)) / 400.0F;
        }
        return sum;
    };
    input.settings.samples = 8;
    const Baked noisy(input);
    for (const Denoiser denoiser : {Denoiser::guided, Denoiser::oidn}) {
        input.settings.denoiser = denoiser;
        if (denoiser == Denoiser::oidn && !has_oidn()) {
            EXPECT_THROW(bake_lighting(input, {}), Error);
            continue;
        }
        const Baked clean(input);
        EXPECT_NEAR(mean_and_spread(clean).x, 0, 0.01);
        EXPECT_LT(mean_and_spread(clean).y, mean_and_spread(noisy).y);
        EXPECT_TRUE(std::ranges::equal(clean.lighting.pages[0].pixels, truth.lighting.pages[0].pixels,
                                       [](const vec4& first, const vec4& second) { return first.a == second.a; }));
    }
}

TEST(Denoisers, OidnTakesMoreRowsThanItsOwnLimit) {
    if (!has_oidn()) GTEST_SKIP() << "this build has no Open Image Denoise";
    constexpr size_t width = 16;
    constexpr size_t rows = 66'000;
    const auto truth = [](size_t row) { return 1 + 0.5F * std::sin(0.01F * row); };
    bake::Plane<vec3> image(width * rows);
    for (size_t cell = 0; cell < image.size(); ++cell) {
        image[cell] = vec3(truth(cell / width) * (0.6F + 0.8F * unit_float(mix_bits(cell))));
    }
    bake::run_oidn(image, width, {Progress(), "denoise"});
    // The noise has a mean size of 20%.
    for (size_t first = 0; first < rows; first += 200) {
        float error = 0;
        for (size_t row = first; row < first + 200; ++row)
            error += std::abs(image[row * width + width / 2].g / truth(row) - 1) / 200;
        ASSERT_LT(error, 0.1) << "from row " << first;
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
        for (const bake::TexelSpan& run : chart.footprint) {
            for (int x = run.first; x <= run.last; ++x) {
                const uint32_t cell = atlas.cell(chart, {x, run.y});
                ASSERT_TRUE(owned.insert(cell).second) << "two charts share a texel";
                page.pixels.at(cell) = clean.lighting.pages[0].pixels.at(cell);
            }
        }
    }
    ASSERT_LT(owned.size(), page.pixels.size());
    for (uint32_t index = 0; index < 20000; ++index) {
        const vec2 place = 5.999F * (r2_point(index, 0) - 0.5F);
        const vec3 eye(2 * std::sin(index), 3, 2 * std::cos(index));
        const vec3 way = vec3(place.x, 0, place.y) - eye;
        ASSERT_LT(glm::length(clean.seen(eye, way) - poisoned.seen(eye, way)), 0.01);
    }
}

TEST(Seams, BetweenModelsCloseInAllFourChannels) {
    // Tiles of different sizes, so that their grids do not line up, and they meet in a T-junction.
    const BakeInput input = make_input({floor_tile({-1.5F, 0, 0}, 1.5F), floor_tile({1.17F, 0, 0.1F}, 1.17F)});
    const Progress progress;
    const bake::ProgressScope scope{progress, "seams"};
    const bake::TexelGeometry texel_geometry = texel_geometry_of(input);
    bake::TracedLayer traced_mask{bake::shadowmask_layer};
    bake::TracedLayer traced_light{bake::light_layer};
    for (const bake::Texel& texel : texel_geometry.grid.texels.list) {
        const float value = (texel.position.x < 0 ? 0.4F : 0.6F) + 0.1F * std::sin(3 * texel.position.z);
        traced_mask.values.push_back(value);
        traced_mask.facing.push_back(1);
        traced_light.values.insert(traced_light.values.end(), 3, value);
    }
    const std::vector<float> mask = bake::finish_layer(texel_geometry, traced_mask, scope).floats;
    const std::vector<float> light = bake::finish_layer(texel_geometry, traced_light, scope).floats;
    Baked baked(input);
    for (size_t cell = 0; cell < mask.size(); ++cell)
        baked.lighting.pages[0].pixels.at(cell) = {bake::rgb_at(light, cell), mask[cell]};
    for (int step = -45; step < 50; ++step) {
        const vec4 jump = baked.on_floor(-1e-4F, 0.02F * step) - baked.on_floor(1e-4F, 0.02F * step);
        EXPECT_LT(glm::length(jump), 0.005) << step;
    }
    EXPECT_NEAR(baked.on_floor(-0.6F, 0).r, 0.4, 1e-3);
}

TEST(Sharpening, SteepensAPenumbraAndKeepsItsMiddle) {
    const BakeInput input = make_input({floor_tile({0, 0, 0}, 1)});
    const bake::TexelGeometry geometry = texel_geometry_of(input);
    bake::TracedLayer layer{bake::shadowmask_layer};
    for (const bake::Texel& texel : geometry.grid.texels.list) {
        layer.values.push_back(std::clamp(0.5F + 0.4F * (texel.coord.x - 9), 0.0F, 1.0F));
        layer.facing.push_back(1);
    }
    const BakedLayer mask = bake::finish_layer(geometry, layer, {Progress(), "finish"});
    const auto at = [&](int x) { return mask.floats[geometry.grid.atlas.cell(geometry.grid.atlas.charts[0], {x, 9})]; };
    // Traced as 0, 0.1, 0.5, 0.9, 1. Undoing a box of one texel subtracts 1/12 of the second difference.
    EXPECT_EQ(at(7), 0);
    EXPECT_NEAR(at(8), 0.1 - 0.3 / 12, 0.003);
    EXPECT_NEAR(at(9), 0.5, 0.003);
    EXPECT_NEAR(at(10), 0.9 + 0.3 / 12, 0.003);
}

TEST(Layers, ThatMayNotBeDenoisedAreLeftAlone) {
    const bake::TexelGeometry geometry = texel_geometry_of(make_input({floor_tile({0, 0, 0}, 1)}));
    bake::TracedLayer noisy{bake::light_layer, {}, std::vector(geometry.grid.texels.size(), 1.0F)};
    for (uint32_t index = 0; index < 3 * geometry.grid.texels.size(); ++index)
        noisy.values.push_back(unit_float(mix_bits(index)));
    std::vector layers(3, noisy);
    layers[1].format.denoise = false;
    bake::denoise(geometry.grid, Denoiser::guided, layers, {Progress(), "denoise"});
    double deviation = 0;
    for (const float value : layers[0].values) deviation += std::abs(value - 0.5);
    EXPECT_LT(deviation / noisy.values.size(), 0.05);  // The noise has 0.25.
    EXPECT_EQ(layers[1].values, noisy.values);
    EXPECT_EQ(layers[2].values, layers[0].values);
}

TEST(Layers, OfAnyNameAreDilatedCachedAndExported) {
    const BakeInput input = make_input({floor_tile({0, 0, 0}, 1)});
    const bake::TexelGeometry geometry = texel_geometry_of(input);
    bake::TracedLayer lamps{{.name = "lamps", .channels = 4, .storage = bake::LayerStorage::bytes}};
    for (size_t texel = 0; texel < geometry.grid.texels.size(); ++texel) {
        lamps.values.insert(lamps.values.end(), {0, 0.2F, 0.6F, 1});
    }
    lamps.facing.assign(lamps.values.size(), 1);
    Bake bake = *bake_lighting(input, {}).bake;
    bake.layers.push_back(std::make_shared<BakedLayer>(bake::finish_layer(geometry, lamps, {Progress(), "finish"})));

    const TempFolder folder;
    Warnings warnings;
    bake::store_cached(folder.path(), bake, warnings);
    const auto cached = bake::load_cached(folder.path(), bake.key, warnings);
    ASSERT_NE(cached, nullptr);
    export_bake({}, *input.scene, input.sky, *compose(*cached, input), folder / "out");
    const Image<Rgba8> page = decode_image(read_file(folder / "out/lightmap-0.lamps.png"), "lamps");
    ASSERT_EQ(page.size(), bake.layout->page_size);
    const ivec2 gutter = geometry.grid.atlas.charts[0].corner;
    EXPECT_EQ(page.at(gutter.x, gutter.y), Rgba8(0, 51, 153, 255));
}

}  // namespace
}  // namespace gnomon::test
