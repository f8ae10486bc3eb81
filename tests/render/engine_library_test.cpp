// Uses Gnomon::shadows as another engine would, against known answers.
#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>

#include "gl/device.h"
#include "gl/programs.h"
#include "gl/raster_state.h"
#include "gl_test.h"
#include "gnomon/shadows.h"
#include "render/shadows/cascades.h"

namespace gnomon {
namespace {

/// A floor of 40 m at y = 0, under a roof of 2 m at y = 2.
class EngineLibrary : public test::GlTest {
public:
    EngineLibrary() { settings.resolution = 512; }
    ~EngineLibrary() override { gl::reset_raster_state(); }

    template <typename Light>
    void update(const Light& light) {
        maps.update(settings, light, camera, scene, [this](const mat4& clip_from_world) {
            glUseProgram(casters_.id());
            glUniformMatrix4fv(0, 1, GL_FALSE, &clip_from_world[0][0]);
            glBindVertexArray(no_vertices_.id());
            glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 2);
        });
    }

    /// On a level surface.
    float visibility(const vec3& position, float mask = 1) const {
        gl::Buffer buffer("the point");
        std::vector point{vec4(position, mask)};
        buffer.upload(point);
        buffer.bind(GL_SHADER_STORAGE_BUFFER, 0);
        maps.bind(3, 2);
        glUseProgram(lookup_.id());
        glDispatchCompute(1, 1, 1);
        buffer.read(point);
        return point[0].x;
    }

    shadows::ShadowMaps maps{gl::function_loader()};
    shadows::Settings settings;
    shadows::Camera camera{.eye = {0, 1, 6}, .half_size = {0.8, 0.5}};
    std::vector<shadows::Box> scene{{{-20, 0, -20}, {20, 2, 20}}};

private:
    gl::ShaderFiles files_{{"casters.vert", R"(
        layout(location = 0) uniform mat4 clip_from_world;
        void main() {
            vec2 corner = (2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0) * (gl_InstanceID == 0 ? 20.0 : 1.0);
            gl_Position = clip_from_world * vec4(corner.x, 2 * gl_InstanceID, corner.y, 1.0);
        })"},
                           {"lookup.comp", shadows::lookup_glsl() + R"(
        layout(local_size_x = 1) in;
        layout(std140, binding = 2) uniform Block { GnomonShadows light; };
        layout(binding = 3) uniform sampler2DArray maps;
        layout(std430, binding = 0) buffer Point { vec4 point; };
        void main() { point.x = gnomon_visibility(light, maps, point.xyz, vec3(0, 1, 0), vec3(0, 1, 0), point.w); })"}};
    gl::Handle casters_ = gl::build_program(files_, {{"casters.vert"}});
    gl::Handle lookup_ = gl::build_program(files_, {{"lookup.comp"}});
    gl::Handle no_vertices_ = gl::make_vertex_array("no vertices");
};

TEST_F(EngineLibrary, HasTheSceneFilesDefaults) {
    EXPECT_EQ(library_settings({}), shadows::Settings());
}

TEST_F(EngineLibrary, TheSunsShadowLiesWhereItsRaysDoAndFadesIntoTheMask) {
    settings.max_distance = 20;
    for (const bool has_boxes : {true, false}) {
        if (!has_boxes) scene.clear();
        update(shadows::Sun{{1, -1, 0}});  // The shadow runs from x = 1 to 3.
        EXPECT_EQ(visibility({2, 0, 0}), 0);
        EXPECT_GT(visibility({0.8, 0, 0}, 0.25), 0.99);
        EXPECT_GT(visibility({0, 2, 0}), 0.99);
        EXPECT_NEAR(visibility({3, 0, 0}), 0.5, 0.15);
        EXPECT_NEAR(visibility({0, 0, 6 - 18}, 0.25), 0.625, 0.01);
        EXPECT_EQ(visibility({0, 0, 6 - 21}, 0.25), 0.25);
    }
    validate_shaders();
}

TEST_F(EngineLibrary, ASpotsShadowWidensWithTheDistanceAndLeavesNoAcne) {
    for (const int samples : {1, 4}) {
        settings.samples = samples;
        update(shadows::Spot{.position = {0, 4, 0}, .direction = {0.3, -1, 0.1}, .angle = 70});
        ASSERT_EQ(maps.maps().size(), 1);
        EXPECT_EQ(visibility({1.8, 0, -1.8}), 0);
        EXPECT_NEAR(visibility({2, 0, 0.5}), 0.5, 0.25);
        EXPECT_GT(visibility({0.5, 2, 0.5}), 0.99);
        for (int step = 0; step < 30; ++step) EXPECT_GT(visibility({2.3 + 0.3 * step, 0, 1}), 0.97) << step;
    }
}

std::vector<double> engine_state() {
    std::vector<double> state;
    for (const GLenum name : {GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING, GL_VIEWPORT, GL_DEPTH_RANGE,
                              GL_DEPTH_TEST, GL_DEPTH_FUNC, GL_DEPTH_WRITEMASK, GL_DEPTH_CLAMP, GL_CULL_FACE,
                              GL_SCISSOR_TEST, GL_MULTISAMPLE, GL_RASTERIZER_DISCARD, GL_POLYGON_MODE, GL_CLIP_ORIGIN,
                              GL_CLIP_DEPTH_MODE, GL_CURRENT_PROGRAM, GL_ACTIVE_TEXTURE, GL_UNIFORM_BUFFER_BINDING}) {
        state.resize(state.size() + 4);
        glGetDoublev(name, &state[state.size() - 4]);
    }
    for (const GLenum name : {GL_TEXTURE_BINDING_2D_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, GL_SAMPLER_BINDING,
                              GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT}) {
        GLint value = 0;
        glGetIntegeri_v(name, 0, &value);
        state.push_back(value);
    }
    return state;
}

TEST_F(EngineLibrary, NeitherNeedsNorChangesTheEnginesState) {
    update(shadows::Sun{{1, -1, 0}});
    const float edge = visibility({3, 0, 0});

    gl::Texture texture;
    texture.reshape({GL_TEXTURE_2D_ARRAY, GL_RGBA8, {4, 4, 1}}, "the engine's");
    const gl::Handle framebuffer = gl::make_framebuffer({{GL_COLOR_ATTACHMENT0, &texture}}, "the engine's");
    gl::apply({.framebuffer = framebuffer.id(),
               .size = {3, 2},
               .scissor = gl::Rectangle{{0, 0}, {1, 1}},
               .depth_test = GL_GREATER,
               .depth_write = false});
    texture.bind(0, {.compare_depth = true});
    texture.bind_as_image(0, GL_READ_WRITE);
    glClipControl(GL_UPPER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    glActiveTexture(GL_TEXTURE5);
    glDepthRange(1, 0);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glEnable(GL_CULL_FACE);
    glEnable(GL_RASTERIZER_DISCARD);
    glDisable(GL_MULTISAMPLE);
    maps = shadows::ShadowMaps(gl::function_loader());
    const std::vector<double> before = engine_state();

    EXPECT_ANY_THROW(maps.update(settings, shadows::Sun(), camera, scene, [](const mat4&) { throw std::exception(); }));
    EXPECT_EQ(engine_state(), before);
    update(shadows::Sun{{1, -1, 0}});
    EXPECT_EQ(engine_state(), before);
    EXPECT_EQ(visibility({3, 0, 0}), edge);

    glActiveTexture(GL_TEXTURE0);
    glDepthRange(0, 1);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glDisable(GL_RASTERIZER_DISCARD);
    glEnable(GL_MULTISAMPLE);
}

TEST_F(EngineLibrary, ErrorsNameTheirCause) {
    const auto says = [](const char* text) { return testing::ThrowsMessage<shadows::Error>(testing::HasSubstr(text)); };
    EXPECT_THAT([&] { maps.bind(0, 0); }, says("before the first update"));
    EXPECT_THAT([&] { update(shadows::Sun{dvec3(0)}); }, says("direction: must be"));
    EXPECT_THAT([&] { update(shadows::Spot{.angle = 90}); }, says("angle: must be"));
    EXPECT_THAT([] { shadows::ShadowMaps([](const char*) -> void (*)() { return nullptr; }); }, says("OpenGL 4.5"));
    settings.cascades = 5;
    EXPECT_THAT([&] { update(shadows::Sun()); }, says("cascades: must be from 1 to 4, not 5"));
    settings.cascades = 0;
    EXPECT_THAT([&] { shadows::fit_cascades(settings, {}, camera, 0); }, says("cascades: must be at least 1"));
}

TEST_F(EngineLibrary, ReadsACameraFromItsMatrices) {
    const dmat4 view = glm::lookAt(dvec3(1, 2, 3), dvec3(5, 2, 3), dvec3(0, 1, 0));
    const shadows::Camera wide = shadows::camera_of(view, glm::perspective(glm::radians(90.0), 2.0, 0.1, 10.0));
    EXPECT_LT(glm::distance(wide.eye, dvec3(1, 2, 3)) + glm::distance(wide.forward, dvec3(1, 0, 0)), 1e-12);
    EXPECT_LT(glm::distance(wide.half_size, dvec2(2, 1)), 1e-12);
    const shadows::Camera flat = shadows::camera_of(view, glm::ortho(-1.0, 3.0, -2.0, 2.0, 0.0, 9.0));
    EXPECT_TRUE(flat.orthographic && !wide.orthographic);
    EXPECT_LT(glm::distance(flat.half_size, dvec2(3, 2)), 1e-12);
}

}  // namespace
}  // namespace gnomon
