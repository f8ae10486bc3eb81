// The tests run on a software renderer, and users on GPUs. Here each path that only GPUs take is drawn and compared.
#include <gmock/gmock.h>

#include "gl/device.h"
#include "settings/settings_table.h"
#include "stage.h"

namespace gnomon {
namespace {

class Profiles : public test::Stage, public testing::WithParamInterface<ShadowLayout> {
public:
    Profiles() {
        description.shadow.layout = GetParam();
        description.shadow.max_distance = 10;
        description.shadow.resolution = 300;  // No multiple of a tile, a work group or a scan's segment.
        description.render.anisotropy = 1;    // The one choice of a profile that shows, and not in the shadows.
        sun().direction = {0.5, -0.7, 0.3};
        sun().size = 2;
        add_box({-1, 1, 0}, {1, 2, 1});
        add_box({0, 2, -8}, {6, 4, 1});
        add_box({1.5, 1, 2}, {1, 0.2, 1}).dynamic = true;
        add_plate({-2, 1.5, 3}, 1.5, "Kd 1 1 1\nd 0.5");
    }

    float difference_between_profiles(const Frame& now) {
        gl::set_profile(gl::software_profile);
        const Image<vec4> software = draw(now);
        gl::set_profile(gl::gpu_profile);
        gpu_renderer.draw(now);
        return test::largest_difference(software, gpu_renderer.read_picture());
    }

    Renderer gpu_renderer;
};

TEST_P(Profiles, GiveTheSameShadowsWithEveryTechnique) {
    for (const Technique& technique : techniques()) {
        description.shadow.technique = technique.name;
        // The kernels add in different orders, and the solver magnifies the last bit of a moment.
        EXPECT_LT(difference_between_profiles(frame(View::realtime)), technique.name == "msm-soft" ? 0.05 : 0.02)
            << technique.name;
    }
}

TEST_P(Profiles, GiveTheSamePictureInEveryView) {
    bake();
    for (size_t view = 0; view < view_names().size(); ++view) {
        EXPECT_LT(difference_between_profiles(frame(static_cast<View>(view))), 0.02) << view_names()[view];
    }
}

INSTANTIATE_TEST_SUITE_P(Layouts, Profiles, testing::Values(ShadowLayout::pages, ShadowLayout::cascades),
                         [](const auto& named) { return named.param == ShadowLayout::pages ? "pages" : "cascades"; });

using GpuProfile = test::Stage;

TEST_F(GpuProfile, TheParallelScanGivesExactlyTheSerialSums) {
    add_box({0, 2, 0}, {1, 4, 1});
    sun().direction = {0.5, -0.7, 0.3};
    choose("msm-soft@cascades");  // Only cascades have summed-area tables.
    description.shadow.resolution = 300;
    gl::set_profile(gl::software_profile);
    const Image<vec4> serial = draw_fresh(frame());
    gl::set_profile(gl::gpu_profile);
    EXPECT_EQ(test::largest_difference(serial, draw_fresh(frame())), 0);
    EXPECT_LT(at(serial, frame(), {1.2, 0, 0.7}).r, 0.02);
}

TEST_F(GpuProfile, TimesPassesByQueries) {
    gl::set_profile(gl::gpu_profile);
    renderer.timer().set_enabled(true);
    draw(frame());
    EXPECT_THAT(renderer.timer().collect(), testing::Contains(testing::Field(&gl::PassTime::name, "forward")));
}

}  // namespace
}  // namespace gnomon
