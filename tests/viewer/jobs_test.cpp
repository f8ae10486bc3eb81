#include <gtest/gtest.h>

#include <semaphore>

#include "core/image_io.h"
#include "io/load_scene.h"
#include "run_callbacks_until.h"
#include "small_scene.h"
#include "support/gltf_builder.h"
#include "viewer/jobs/capture_job.h"
#include "workflow/bake_input.h"

namespace gnomon::viewer {
namespace {

TEST(Worker, DropsWhatAReplacedTaskPosted) {
    CallbackQueue callbacks;
    Worker worker(callbacks);
    std::string log;
    std::binary_semaphore posted(0);
    const auto on_failure = [&](const std::string& message) { log += message; };
    const auto first = [&](const TaskContext& context) {
        context.post([&] { log += "old "; });
        posted.release();
        while (true) context.progress.report("spinning", 0.5);
    };
    const auto second = [&](const TaskContext& context) {
        context.post([&] { log += "new "; });
        fail("failure");
    };
    worker.start(first, on_failure);
    posted.acquire();
    worker.start(second, on_failure);
    ASSERT_TRUE(test::run_callbacks_until(callbacks, [&] { return !worker.busy(); }));
    EXPECT_EQ(log, "new failure");
}

TEST(Worker, ReportsAResultThatCannotBeTakenOver) {
    CallbackQueue callbacks;
    Worker worker(callbacks);
    std::string log;
    worker.start([](const TaskContext& context) { context.post([] { throw std::bad_alloc(); }); },
                 [&](const std::string& message) { log += message; });
    ASSERT_TRUE(test::run_callbacks_until(callbacks, [&] { return !worker.busy(); }));
    EXPECT_EQ(log, "out of memory");
}

TEST(Worker, SaysInWordsThatATaskRanOutOfMemory) {
    CallbackQueue callbacks;
    Worker worker(callbacks);
    std::string log;
    worker.start([](const TaskContext& /*context*/) { throw std::bad_alloc(); },
                 [&](const std::string& message) { log += message; });
    ASSERT_TRUE(test::run_callbacks_until(callbacks, [&] { return !worker.busy(); }));
    EXPECT_EQ(log, "out of memory");
}

struct BakeJobTest : testing::Test {
    test::TempFolder folder;
    OpenScene open = open_scene(test::write_small_scene(folder));
    BakeInput input = bake_input_of(open);
    CallbackQueue callbacks;
    Messages messages;
    BakeJob job{callbacks, messages, std::nullopt};
    double now = 0;

    void update() { job.update(input, now += 0.01); }
    void finish() {
        ASSERT_TRUE(test::run_callbacks_until(callbacks, [&] {
            update();
            return job.ready();
        }));
    }
    bool stale_mask() const {
        Frame frame{.lights = input.lights};
        job.apply_to(frame, input);
        return frame.mask_is_stale;
    }

    /// A floor whose lightmap was baked elsewhere.
    void import_lightmap(Channels channels) {
        test::GltfBuilder file;
        nlohmann::json mesh;
        mesh["primitives"][0]["attributes"] = {{"POSITION", file.floats("VEC3", {0, 0, 0, 0, 0, 1, 1, 0, 0})},
                                               {"TEXCOORD_1", file.floats("VEC2", {0, 0, 0, 1, 1, 0})}};
        file.add("nodes", {{"mesh", file.add("meshes", mesh)}});
        const std::string lightmap = encode_png(Image<Rgba8>({4, 4}, Rgba8(99)), channels);
        const ModelPlacement floor{.file = folder.write("floor.glb", file.glb()),
                                   .lightmap = folder.write("light.png", lightmap)};
        input.scene = load_scene({&floor, 1}, open.warnings);
    }
};

TEST_F(BakeJobTest, TheSunsColourOnlyRecomposes) {
    finish();
    const auto white = job.lighting();
    input.lights[0].color = {1, 0, 0};
    update();
    EXPECT_EQ(job.state(), BakeJob::State::finished);
    EXPECT_FALSE(job.ready());
    finish();
    EXPECT_NE(job.lighting()->pages, white->pages);
}

TEST_F(BakeJobTest, TheMaskIsStaleFromATurnOfTheSunUntilItsBake) {
    EXPECT_TRUE(stale_mask());
    finish();
    EXPECT_FALSE(stale_mask());
    for (int step = 0; step < 100; ++step) {
        input.lights[0].direction.z += 0.01;
        update();
        ASSERT_EQ(job.state(), BakeJob::State::stale) << "no bake starts while the sun moves";
        ASSERT_TRUE(stale_mask());
    }
    finish();
    EXPECT_FALSE(stale_mask());
}

TEST_F(BakeJobTest, NothingStandsInForAMaskThatWillNeverCome) {
    import_lightmap(Channels::rgb);
    finish();
    EXPECT_FALSE(stale_mask());
}

TEST_F(BakeJobTest, AnImportedMaskFollowsTheDirectionThatItIsSaidToHave) {
    import_lightmap(Channels::rgba);
    finish();
    EXPECT_FALSE(stale_mask());
    input.settings.sun_direction = {0, -1, 0};
    finish();
    EXPECT_TRUE(stale_mask());
}

TEST_F(BakeJobTest, ACancelledBakeWaitsToBeAsked) {
    update();
    EXPECT_EQ(job.state(), BakeJob::State::baking);
    job.cancel();
    now += 100;
    update();
    EXPECT_EQ(job.state(), BakeJob::State::stale);
    EXPECT_FALSE(job.active());
    job.start();
    finish();
}

TEST_F(BakeJobTest, OtherMeshesNeverGetTheOldLightmap) {
    finish();
    open.description.models[0].scale = dvec3(2);
    input.scene = load_scene(open.description.models, open.warnings);
    update();
    EXPECT_EQ(job.lighting(), nullptr);
}

TEST(CaptureName, OverwritesNeitherAPictureNorASideFile) {
    const test::TempFolder folder;
    folder.write("gnomon-yard-001.png", "");
    folder.write("gnomon-yard-002.png.toml", "");
    EXPECT_EQ(unused_capture_name(folder.path(), "a/yard.toml", ".png"), folder / "gnomon-yard-003.png");
}

}  // namespace
}  // namespace gnomon::viewer
