// llvmpipe offers more than OpenGL 4.5 promises, and forgives a block that has no buffer. Other drivers do neither.
#include <glad/gl.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "gl/device.h"
#include "stage.h"

namespace gnomon {
namespace {

constexpr int promised_samplers = 16;  // In each stage.
constexpr int promised_outputs = 8;    // Images, storage blocks and colour outputs together.

/// A property of each of a program's active resources of one kind.
std::vector<GLint> properties(GLuint program, GLenum kind, GLenum property) {
    GLint count = 0;
    glGetProgramInterfaceiv(program, kind, GL_ACTIVE_RESOURCES, &count);
    std::vector<GLint> values(count);
    for (GLint i = 0; i < count; ++i) glGetProgramResourceiv(program, kind, i, 1, &property, 1, nullptr, &values[i]);
    return values;
}

bool is_image(GLint type) {
    return type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
}

bool is_sampler(GLint type) {
    const auto within = [type](GLint first, GLint last) { return type >= first && type <= last; };
    return within(GL_SAMPLER_1D, GL_SAMPLER_2D_RECT_SHADOW) || within(GL_SAMPLER_1D_ARRAY, GL_SAMPLER_CUBE_SHADOW) ||
           within(GL_INT_SAMPLER_1D, GL_UNSIGNED_INT_SAMPLER_BUFFER) ||
           within(GL_SAMPLER_CUBE_MAP_ARRAY, GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY) ||
           within(GL_SAMPLER_2D_MULTISAMPLE, GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY);
}

/// An array's name is there once for each element.
std::vector<std::string> uniforms_of(GLuint program, GLenum referenced_by, bool (*is_wanted)(GLint)) {
    const std::vector<GLint> types = properties(program, GL_UNIFORM, GL_TYPE);
    const std::vector<GLint> sizes = properties(program, GL_UNIFORM, GL_ARRAY_SIZE);
    const std::vector<GLint> referenced = properties(program, GL_UNIFORM, referenced_by);
    std::vector<std::string> names;
    for (size_t i = 0; i < types.size(); ++i) {
        if (referenced[i] == 0 || !is_wanted(types[i])) continue;
        std::array<char, 256> name{};
        glGetProgramResourceName(program, GL_UNIFORM, i, name.size(), nullptr, name.data());
        names.insert(names.end(), sizes[i], name.data());
    }
    return names;
}

void expect_buffers(GLuint program, GLenum kind, GLenum binding_query) {
    for (const GLint binding : properties(program, kind, GL_BUFFER_BINDING)) {
        GLint buffer = 0;
        glGetIntegeri_v(binding_query, binding, &buffer);
        GLint size = 0;
        if (buffer != 0) glGetNamedBufferParameteriv(buffer, GL_BUFFER_SIZE, &size);
        EXPECT_GT(size, 0) << (kind == GL_UNIFORM_BLOCK ? "uniform" : "storage") << " block " << binding;
    }
}

std::vector<std::string> most_samplers;

void check_current_program() {
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    std::array<char, 256> label{};
    glGetObjectLabel(GL_PROGRAM, program, label.size(), nullptr, label.data());
    SCOPED_TRACE(label.data());
    for (const GLenum stage :
         {GL_REFERENCED_BY_VERTEX_SHADER, GL_REFERENCED_BY_FRAGMENT_SHADER, GL_REFERENCED_BY_COMPUTE_SHADER}) {
        const std::vector<std::string> samplers = uniforms_of(program, stage, is_sampler);
        EXPECT_LE(std::ssize(samplers), promised_samplers);
        if (samplers.size() > most_samplers.size()) most_samplers = samplers;
    }
    const auto blocks =
        std::ranges::count(properties(program, GL_SHADER_STORAGE_BLOCK, GL_REFERENCED_BY_FRAGMENT_SHADER), 1);
    const auto outputs = std::ranges::count_if(properties(program, GL_PROGRAM_OUTPUT, GL_LOCATION),
                                               [](GLint location) { return location >= 0; });
    EXPECT_LE(std::ssize(uniforms_of(program, GL_REFERENCED_BY_FRAGMENT_SHADER, is_image)) + blocks + outputs,
              promised_outputs);
    expect_buffers(program, GL_UNIFORM_BLOCK, GL_UNIFORM_BUFFER_BINDING);
    expect_buffers(program, GL_SHADER_STORAGE_BLOCK, GL_SHADER_STORAGE_BUFFER_BINDING);
}

/// While it lives, each call of the OpenGL function first checks the program that it will run.
template <auto& Function>
class Checked {
public:
    Checked() {
        original = Function;
        Function = [](auto... arguments) {
            check_current_program();
            original(arguments...);
        };
    }
    ~Checked() { Function = original; }
    Checked(const Checked&) = delete;
    Checked& operator=(const Checked&) = delete;

private:
    static inline std::remove_reference_t<decltype(Function)> original = nullptr;
};

class ShaderLimits : public test::Stage, public testing::WithParamInterface<std::string> {
    Checked<glDispatchCompute> dispatches_;
    Checked<glDrawArrays> arrays_;
    Checked<glMultiDrawElements> elements_;
    Checked<glMultiDrawElementsIndirect> indirect_;
};

TEST_P(ShaderLimits, HoldForASurfaceThatUsesEverything) {
    gl::set_profile(gl::gpu_profile);  // Its kernels use shared memory too.
    choose(GetParam());
    description.capture.size = {48, 32};
    description.shadow.max_distance = 8;
    description.shadow.resolution = description.fog.resolution = 128;
    description.fog.density = 0.02;
    description.bake.texels_per_metre = 1;
    description.lights.push_back({.type = LightType::point, .position = {0, 5, 0}, .intensity = 20, .size = 0.05});
    description.lights.push_back({.type = LightType::point, .position = {1, 4, 0}, .bake = LightBake::all});
    add_plate({-1, 1, 0}, 3, "Tf 0.9 0.6 0.2");
    add_plate({1, 1.5, 0}, 2, "Tf 0.3 0.5 0.9").dynamic = true;
    add_plate({0, 0.5, 3}, 1, "Pm 1\nPr 0.4");  // Only for such a material does a bake store directions.
    bake();

    Frame now = frame(View::shaded);
    const auto scene = std::make_shared<Scene>(*now.scene);
    const TextureUse texture{std::make_shared<Image<Rgba8>>(ivec2(2), Rgba8(128, 128, 255, 255))};
    for (Material& material : scene->materials) {
        if (!material.is_glass()) continue;
        material.specular = material.clearcoat = 1;
        material.base_color_texture = material.emission_texture = material.metallic_roughness_texture =
            material.normal_texture = material.transmission_texture = texture;
    }
    now.scene = scene;
    now.sky.image = std::make_shared<Image<vec4>>(ivec2(8, 4), vec4(1));
    most_samplers.clear();
    draw(now);
    EXPECT_THAT(
        most_samplers,
        testing::IsSupersetOf({"base_color_texture", "emission_texture", "metallic_roughness_texture", "normal_texture",
                               "transmission_texture", "lightmap", "direction_map", "shadowmask", "shadowmask_tint",
                               "reflection_probes", "shadow_map", "shadow_compare", "fog_table"}))
        << "or this is not the worst case";
}

// Of the techniques, pcss has the most samplers: it both reads depth and compares it.
INSTANTIATE_TEST_SUITE_P(Layouts, ShaderLimits, testing::Values("pcss", "pcss@cascades"), test::choice_name);

}  // namespace
}  // namespace gnomon
