#include <random>

#include "gl/work.h"
#include "stage.h"

namespace gnomon {
namespace {

class Occlusion : public test::Stage, public testing::WithParamInterface<std::tuple<std::string, int>> {};

TEST_P(Occlusion, CullsSomeOfAThicketAndChangesNoPixel) {
    std::mt19937 random(2);
    std::uniform_real_distribution<double> unit(-1, 1);
    const auto any_vector = [&] { return dvec3{unit(random), unit(random), unit(random)}; };
    std::string obj;
    for (int i = 0; i < 4000; ++i) {
        // Specks, slivers and sheets, of which some pass beside the eye.
        const dvec3 first = dvec3(0, 2, 2) + dvec3(3, 2, 4) * any_vector();
        const dvec3 second = first + std::exp2(3 * unit(random) - 1.5) * any_vector();
        const dvec3 third = first + std::exp2(4 * unit(random) - 2.5) * any_vector();
        for (const dvec3& corner : {first, second, third})
            obj += fmt::format("v {} {} {}\n", corner.x, corner.y, corner.z);
        obj += "f -3 -2 -1\n";
    }
    add_model(obj, "Kd 0.5 0.5 0.5");
    choose(std::get<0>(GetParam()));
    description.render.samples = std::get<1>(GetParam());
    description.render.culling = Culling::occlusion;
    for (int step = 0; step < 3; ++step) {
        camera().position = {0.4 * step, 2 + step, 8 - step};
        sun().direction = {0.3 * step, -1, -0.4};
        gl::work() = {};
        const Image<vec4> culled = draw(frame(View::shaded));
        const int64_t triangles = std::exchange(gl::work(), {}).triangles;
        // With the cache on, since a frame without it draws more for that reason alone.
        Frame unculled = frame(View::shaded);
        unculled.render.culling = Culling::frustum;
        Renderer().draw(unculled);
        EXPECT_LT(triangles, gl::work().triangles) << step;
        EXPECT_EQ(test::largest_difference(culled, draw_fresh(unculled)), 0) << step;
    }
}

INSTANTIATE_TEST_SUITE_P(Layouts, Occlusion, testing::Values(std::tuple("msm@cascades", 4), std::tuple("msm", 1)),
                         [](const auto& named) { return named.index == 0 ? "cascades" : "pages"; });

}  // namespace
}  // namespace gnomon
