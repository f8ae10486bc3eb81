#include "measure/truth.h"

#include <gmock/gmock.h>

#include "core/image_io.h"
#include "core/parallel.h"
#include "measure/difference.h"
#include "support/folders.h"
#include "workflow/open_scene.h"

namespace gnomon {
namespace {

Path cases_folder() {
    return test::source_folder() / "tests/data/cases";
}

Frame frame_from(const Path& file, ivec2 size, const std::vector<std::string>& overrides = {}) {
    const OpenScene open = open_scene(file, overrides);
    return {.scene = open.scene,
            .lights = open.description.lights,
            .viewpoint = viewpoint_of(open.description.cameras[0], *open.scene, size),
            .size = size};
}

Truth truth_of(const Frame& frame, const TruthOptions& options = {}) {
    return TruthTracer(frame.scene, frame.time).trace(frame, options);
}

/// A floor seen from 1 m above, 2 m across, under a sun overhead and whatever `casters` puts higher up.
Frame floor_under(const std::string& casters, double sun_size, const test::TempFolder& folder) {
    folder.write("pane.mtl", "newmtl pane\nd 0.5\n");
    folder.write("pane.obj", "mtllib pane.mtl\nusemtl pane\nv 0 0 -9\nv 9 0 -9\nv 9 0 9\nv 0 0 9\nf 1 2 3 4\n");
    folder.write("roof.obj", "v 0 0 -9\nv 9 0 -9\nv 9 0 9\nv 0 0 9\nf 1 2 3 4\n");
    const std::string text = fmt::format(
        "model = [{{file = 'roof.obj', position = [-4, 0, 0]}}, {}]\nlight = [{{direction = [0, -1, 0], size = {}}}]\n"
        "camera = [{{position = [0, 1, 0], up = [0, 0, -1], ortho_height = 2}}]",
        casters, sun_size);
    return frame_from(folder.write("scene.toml", text), {40, 40});
}

float column_mean(const Truth& truth, int x) {
    float sum = 0;
    for (int y = 0; y < truth.visibility.height; ++y) sum += truth.visibility.at(x, y);
    return sum / truth.visibility.height;
}

class TruthAgainstCycles : public testing::TestWithParam<std::string> {};

TEST_P(TruthAgainstCycles, HasTheSameVisibilityAndJudgesTheSamePixels) {
    const Image<vec4> cycles = read_float_image(cases_folder() / "reference" / (GetParam() + ".visibility.png"));
    const Truth truth = truth_of(frame_from(cases_folder() / (GetParam() + ".toml"), cycles.size()));
    EXPECT_LE(difference(reference_picture(truth), cycles).score.error, 0.5);
    size_t disputed = 0;
    for (size_t index = 0; index < cycles.pixels.size(); ++index) {
        disputed += (cycles.pixels[index].a > 0.5F) != (truth.judged.pixels[index] != 0);
    }
    EXPECT_LT(disputed, cycles.pixels.size() / 100);
}

INSTANTIATE_TEST_SUITE_P(Cases, TruthAgainstCycles,
                         testing::Values("avenue", "bounce", "contact", "cutout", "far_shade", "mirrored", "open_sky",
                                         "overhead", "plates", "sealed_room", "sheet", "tower", "lamp_walker",
                                         "next_room"),
                         [](const auto& info) { return info.param; });

TEST(Truth, ALampsIsTheVisibleShareOfItsSphere) {
    const test::TempFolder folder;
    Frame frame = floor_under("{file = 'roof.obj', position = [0, 10, 0]}", 8, folder);
    frame.lights.push_back({.name = "bulb", .type = LightType::point, .position = {0, 30, 0}, .size = 1});
    frame.light = "bulb";
    const Truth truth = truth_of(frame);
    const double radius = 0.5;  // The edge is twice as far from the lamp as from the floor.
    for (int x = 0; x < 40; ++x) {
        const double chord = std::clamp((x - 19.5) / 20 / radius, -1.0, 1.0);
        EXPECT_NEAR(column_mean(truth, x), (std::acos(chord) - chord * std::sqrt(1 - chord * chord)) / pi, 0.01) << x;
    }

    EXPECT_EQ(truth.judged.at(2, 20), 1);
    frame.lights.back().range = 25;
    EXPECT_EQ(truth_of(frame).judged.at(2, 20), 0);
    frame.lights.back().cast_shadows = false;
    EXPECT_EQ(column_mean(truth_of(frame), 39), 1);
}

TEST(Truth, AnEdgesPenumbraIsTheSegmentOfADisc) {
    const test::TempFolder folder;
    const Truth truth = truth_of(floor_under("{file = 'roof.obj', position = [0, 10, 0]}", 8, folder));
    const double radius = 10 * std::tan(glm::radians(4.0));
    for (int x = 0; x < 40; ++x) {
        const double chord = std::clamp((x - 19.5) / 20 / radius, -1.0, 1.0);
        EXPECT_NEAR(column_mean(truth, x), (std::acos(chord) - chord * std::sqrt(1 - chord * chord)) / pi, 0.01) << x;
    }
}

TEST(Truth, EachHalfClearPaneHalvesTheLight) {
    const test::TempFolder folder;
    const Truth truth = truth_of(floor_under(
        "{file = 'pane.obj', position = [-0.5, 2, 0]}, {file = 'pane.obj', position = [0.5, 3, 0]}", 0, folder));
    EXPECT_NEAR(column_mean(truth, 2), 1, 0.005);
    EXPECT_NEAR(column_mean(truth, 20), 0.5, 0.005);
    EXPECT_NEAR(column_mean(truth, 37), 0.25, 0.005);
}

TEST(Truth, DynamicCastersStandWhereTheTimePutsThem) {
    const test::TempFolder folder;
    Frame frame =
        floor_under("{file = 'roof.obj', position = [0, 2, 0], dynamic = true, spin = [0, 180, 0]}", 0, folder);
    const TruthTracer at_start(frame.scene, 0);
    EXPECT_EQ(column_mean(at_start.trace(frame), 35), 0);
    frame.time = 1;
    EXPECT_FALSE(at_start.fits(frame));
    EXPECT_EQ(column_mean(truth_of(frame), 35), 1);
    EXPECT_EQ(column_mean(truth_of(frame), 5), 0);
}

TEST(Truth, PickingFindsTheSurfaceUnderAPlace) {
    const test::TempFolder folder;
    const Frame frame = floor_under("", 0, folder);
    const TruthTracer tracer(frame.scene, 0);
    const SeenPoint point = tracer.pick(frame.viewpoint, {0.5, 0.25}).value_or(SeenPoint{});
    EXPECT_LT(glm::distance(frame.scene->origin + dvec3(point.position), dvec3(0.5, 0, -0.25)), 1e-4);
    EXPECT_EQ(point.normal, vec3(0, 1, 0));
    EXPECT_NEAR(point.depth, 1, 1e-5);
    EXPECT_FALSE(tracer.pick(frame.viewpoint, {20, 0}));
}

TEST(Truth, ThreadsDoNotChangeIt) {
    const Frame frame = frame_from(cases_folder() / "cutout.toml", {96, 54});
    const Truth parallel = truth_of(frame);
    const std::shared_ptr<void> limit = limit_threads(1);
    EXPECT_EQ(truth_of(frame).visibility, parallel.visibility);
}

TEST(Truth, ItRefinesUntilItIsCancelled) {
    std::stop_source stop;
    std::vector<int> samples;
    const auto on_preview = [&](const Truth& preview) {
        samples.push_back(preview.samples);
        if (preview.samples == 8) stop.request_stop();
    };
    const Frame frame = frame_from(cases_folder() / "plates.toml", {32, 18});
    EXPECT_THROW(truth_of(frame, {64, {.stop = stop.get_token()}, on_preview}), Cancelled);
    EXPECT_THAT(samples, testing::ElementsAre(1, 4, 8));
}

}  // namespace
}  // namespace gnomon
