#include <glad/gl.h>

#include <random>

#include "gl/work.h"
#include "stage.h"

namespace gnomon {
namespace {

/// The vertices that a frame shades, by ARB_pipeline_statistics_query. 0 on a driver without it.
GLuint shaded_vertices(const std::function<void()>& draw) {
    constexpr GLenum vertex_shader_invocations = 0x82F0;
    GLint extensions = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &extensions);
    GLuint query = 0, count = 0;
    for (int index = 0; index < extensions; ++index) {
        if (std::string_view(reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, index))) ==
            "GL_ARB_pipeline_statistics_query")
            glGenQueries(1, &query);
    }
    if (query != 0) glBeginQuery(vertex_shader_invocations, query);
    draw();
    if (query == 0) return 0;
    glEndQuery(vertex_shader_invocations);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
    glDeleteQueries(1, &query);
    return count;
}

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
        const Frame now = frame(View::shaded);
        Frame unculled = now;
        unculled.render.culling = Culling::frustum;
        const GLuint all = shaded_vertices([&] { Renderer().draw(unculled); });
        EXPECT_LT(shaded_vertices([&] { Renderer().draw(now); }), std::max(all, 1U)) << step;
        gl::work() = {};
        const Image<vec4> culled = draw(now);
        EXPECT_LE(gl::work().read_backs, step == 0 ? 4 : 1) << "only the base's pages and the others are read back";
        EXPECT_EQ(test::largest_difference(culled, draw_fresh(unculled)), 0) << step;
    }
}

INSTANTIATE_TEST_SUITE_P(Layouts, Occlusion, testing::Values(std::tuple("msm@cascades", 4), std::tuple("msm", 1)),
                         [](const auto& named) { return named.index == 0 ? "cascades" : "pages"; });

}  // namespace
}  // namespace gnomon
