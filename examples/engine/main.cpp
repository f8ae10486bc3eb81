// A small engine with moment shadow maps that fade into a baked shadowmask. docs/pipeline.md walks through it.
#include <GLFW/glfw3.h>
#include <glad/gl.h>
#include <gnomon/shadows.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <glm/gtc/matrix_transform.hpp>
#include <iostream>
#include <map>
#include <sstream>
#include <utility>
#include <variant>

namespace {

namespace fs = std::filesystem;
namespace shadows = gnomon::shadows;
using glm::mat4, glm::vec2, glm::vec3;

// 1. Settings. These are the values of scene.toml.

// To take Gnomon's, press Ctrl+Shift+C in its viewer and paste over this line.
gnomon::shadows::Settings settings{};

const vec3 sun_direction = glm::normalize(vec3(0.6, -0.7, 0.25));  // The lightmap was baked for this.
const float sun_irradiance = 3;
const vec3 sky_radiance(0.25, 0.33, 0.5);
const vec3 vane_position(2, 2.6, 1);
const float vane_degrees_per_second = 30;
const glm::ivec2 picture_size(960, 540);

struct Camera {
    vec3 eye{8, 7, 12};
    vec3 forward = glm::normalize(vec3(0, 1, -10) - eye);
    float fov = 50;  // Vertical, in degrees.
};

/// The last two show the first shadow map: its mean depth, and its stored moments.
enum View { shaded, visibility, realtime, mask, depth, moments };
constexpr std::array view_names{"shaded", "visibility", "realtime", "mask", "depth", "moments"};

/// For the sliders and for --set.
struct Knob {
    const char* name;
    std::variant<double*, int*> value;
    double least, most;  // Of the slider.
    bool is_logarithmic = false;
};

const std::array<Knob, 12> knobs{{{"depth_bias", &settings.depth_bias, 0, 8},
                                  {"normal_bias", &settings.normal_bias, 0, 4},
                                  {"moment_bias", &settings.moment_bias, 1e-6, 1e-2, true},
                                  {"bleed", &settings.bleed, 0, 0.9},
                                  {"max_distance", &settings.max_distance, 1, 200, true},
                                  {"fade", &settings.fade, 0, 1},
                                  {"blur", &settings.blur, 1, 15},
                                  {"resolution", &settings.resolution, 64, 2048, true},
                                  {"samples", &settings.samples, 1, 8},
                                  {"cascades", &settings.cascades, 1, 4},
                                  {"split", &settings.split, 0, 1},
                                  {"cascade_blend", &settings.cascade_blend, 0, 1}}};

void require(bool condition, const std::string& message) {
    if (!condition) throw std::runtime_error(message);
}

// 2. Models. `gnomon bake --obj` writes the lightmap's UVs as the OBJ's, and names the lightmap as `map_Ka`.

struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 lightmap_uv;
};

/// The triangles of one material.
struct Part {
    GLint first = 0;
    GLsizei count = 0;
    vec3 albedo{0.8F};
    GLuint lightmap = 0;  // 0: it has none, and is lit by the whole sky.
    vec3 lightmap_scale{1};
};

struct Model {
    GLuint vertex_array = 0;
    std::vector<Part> parts;
    std::vector<shadows::Box> boxes;  // One for each object.
    mat4 world_from_model{1};
};

GLuint load_lightmap(const fs::path& file) {
    int width = 0, height = 0;
    stbi_set_flip_vertically_on_load(1);  // An OBJ's v runs upwards.
    stbi_uc* pixels = stbi_load(file.string().c_str(), &width, &height, nullptr, 4);
    require(pixels != nullptr, file.string() + ": cannot be read; it must be a PNG, from bake.hdr = false");

    // This format decodes the light from sRGB, and leaves the mask in alpha linear. Charts are too close for mipmaps.
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_SRGB8_ALPHA8, width, height);
    glTextureSubImage2D(texture, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    stbi_image_free(pixels);
    return texture;
}

GLuint make_vertex_array(const std::vector<Vertex>& vertices) {
    GLuint buffer = 0, array = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, static_cast<GLsizeiptr>(vertices.size() * sizeof(Vertex)), vertices.data(), 0);
    glCreateVertexArrays(1, &array);
    glVertexArrayVertexBuffer(array, 0, buffer, 0, sizeof(Vertex));
    const std::array offsets{offsetof(Vertex, position), offsetof(Vertex, normal), offsetof(Vertex, lightmap_uv)};
    for (GLuint index = 0; index < offsets.size(); ++index) {
        glEnableVertexArrayAttrib(array, index);
        glVertexArrayAttribFormat(array, index, index < 2 ? 3 : 2, GL_FLOAT, GL_FALSE, offsets[index]);
        glVertexArrayAttribBinding(array, index, 0);
    }
    return array;
}

/// A normal that the file lacks is zero.
Vertex vertex_at(const tinyobj::attrib_t& data, const tinyobj::index_t& index) {
    Vertex vertex{vec3(0), vec3(0), vec2(0)};
    for (int axis = 0; axis < 3; ++axis) {
        vertex.position[axis] = data.vertices.at(3 * index.vertex_index + axis);
        if (index.normal_index >= 0) vertex.normal[axis] = data.normals.at(3 * index.normal_index + axis);
        if (index.texcoord_index >= 0 && axis < 2)
            vertex.lightmap_uv[axis] = data.texcoords.at(2 * index.texcoord_index + axis);
    }
    return vertex;
}

Model load_model(const fs::path& file) {
    tinyobj::ObjReader reader;
    require(reader.ParseFromFile(file.string()), file.string() + ": cannot be read; `gnomon bake --obj` writes it");
    Model model;
    std::map<int, std::vector<Vertex>> by_material;
    for (const tinyobj::shape_t& shape : reader.GetShapes()) {
        shadows::Box& box = model.boxes.emplace_back();
        for (size_t corner = 0; corner < shape.mesh.indices.size(); ++corner) {
            const Vertex vertex = vertex_at(reader.GetAttrib(), shape.mesh.indices[corner]);
            by_material[shape.mesh.material_ids[corner / 3]].push_back(vertex);
            box.add(vertex.position);
        }
    }
    require(!by_material.empty(), file.string() + ": has no triangles");

    std::vector<Vertex> vertices;
    std::map<std::string, GLuint> lightmaps;
    for (const auto& [index, corners] : by_material) {
        Part& part = model.parts.emplace_back();
        part.first = static_cast<GLint>(vertices.size());
        part.count = static_cast<GLsizei>(corners.size());
        vertices.insert(vertices.end(), corners.begin(), corners.end());
        if (index < 0) continue;
        const tinyobj::material_t& material = reader.GetMaterials().at(index);
        part.albedo = {material.diffuse[0], material.diffuse[1], material.diffuse[2]};
        if (material.ambient_texname.empty()) continue;
        GLuint& lightmap = lightmaps[material.ambient_texname];
        if (lightmap == 0) lightmap = load_lightmap(file.parent_path() / material.ambient_texname);
        part.lightmap = lightmap;
        part.lightmap_scale = {material.ambient[0], material.ambient[1], material.ambient[2]};
    }
    model.vertex_array = make_vertex_array(vertices);
    return model;
}

// 3. Shaders. Casters need only the vertex shader.

constexpr int lightmap_unit = 0;
constexpr int shadow_unit = 1;
constexpr int shadow_block = 0;

const char* const surface_vertex = R"(
layout(location = 0) uniform mat4 clip_from_world;
layout(location = 1) uniform mat4 world_from_model;
layout(location = 0) in vec3 model_position;
layout(location = 1) in vec3 model_normal;
layout(location = 2) in vec2 model_uv;
out vec3 position;
out vec3 vertex_normal;
out vec2 lightmap_uv;

void main() {
    position = (world_from_model * vec4(model_position, 1.0)).xyz;
    vertex_normal = mat3(world_from_model) * model_normal;
    lightmap_uv = model_uv;
    gl_Position = clip_from_world * vec4(position, 1.0);
})";

const char* const surface_fragment = R"(
layout(std140, binding = 0) uniform ShadowBlock { GnomonShadows sun_shadows; };
layout(binding = 0) uniform sampler2D lightmap;
layout(binding = 1) uniform sampler2DArray shadow_maps;
layout(location = 2) uniform vec4 sun;      // The way to it, and its irradiance.
layout(location = 3) uniform vec4 ambient;  // The lightmap's scale and 1, or the sky's radiance and 0.
layout(location = 4) uniform vec3 albedo;
layout(location = 5) uniform int view;
in vec3 position;
in vec3 vertex_normal;
in vec2 lightmap_uv;
out vec4 color;

void main() {
    vec3 face_normal = normalize(cross(dFdx(position), dFdy(position)));
    vec3 normal = vertex_normal == vec3(0.0) ? face_normal : normalize(vertex_normal);
    vec4 baked = ambient.w > 0.0 ? texture(lightmap, lightmap_uv) : vec4(1.0);

    float mask = view == 2 ? 1.0 : baked.a;
    float visibility = gnomon_visibility(sun_shadows, shadow_maps, position, normal, face_normal, mask);

    const float pi = 3.14159265;
    vec3 radiance = albedo * (sun.w * max(dot(normal, sun.xyz), 0.0) / pi * visibility + ambient.rgb * baked.rgb);
    color = vec4(view == 0 ? pow(radiance, vec3(1.0 / 2.2)) : vec3(view == 3 ? mask : visibility), 1.0);
})";

// These two show a shadow map, on one triangle that covers the viewport.
const char* const map_vertex = R"(
out vec2 uv;

void main() {
    uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
})";

const char* const map_fragment = R"(
layout(binding = 1) uniform sampler2DArray shadow_maps;
layout(location = 0) uniform bool shows_depth;
in vec2 uv;
out vec4 color;

void main() {
    vec4 texel = texelFetch(shadow_maps, ivec3(uv * vec2(textureSize(shadow_maps, 0).xy), 0), 0);
    color = vec4(shows_depth ? vec3(0.5 * msm_dequantize(texel).x + 0.5) : texel.rgb, 1.0);
})";

GLuint make_program(const std::string& vertex, const std::string& fragment) {
    const GLuint program = glCreateProgram();
    std::array<char, 2048> log{};
    GLint is_ready = GL_FALSE;
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const std::string source = "#version 450 core\n" + (stage == GL_VERTEX_SHADER ? vertex : fragment);
        const char* text = source.c_str();
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &is_ready);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        require(is_ready == GL_TRUE, log.data());
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_ready);
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    require(is_ready == GL_TRUE, log.data());
    return program;
}

// 4. A frame. The engine's own OpenGL objects last until the program ends.

struct Engine {
    Model world;
    Model vane = load_model(fs::path(EXAMPLE_FOLDER) / "vane.obj");
    GLuint caster_program = make_program(surface_vertex, "void main() {}");
    GLuint surface_program = make_program(surface_vertex, shadows::lookup_glsl() + surface_fragment);
    GLuint map_program = make_program(map_vertex, shadows::lookup_glsl() + map_fragment);
    shadows::ShadowMaps sun_shadows{glfwGetProcAddress};
    Camera camera{};
    int view = shaded;
    float seconds = 0;

    void draw(glm::ivec2 size) {
        const mat4 view_from_world = glm::lookAt(camera.eye, camera.eye + camera.forward, vec3(0, 1, 0));
        const mat4 clip_from_view =
            glm::perspective(glm::radians(camera.fov), vec2(size).x / vec2(size).y, 0.1F, 2000.0F);
        vane.world_from_model = glm::rotate(glm::translate(mat4(1), vane_position),
                                            glm::radians(vane_degrees_per_second * seconds), vec3(0, 1, 0));

        // The vane's box holds it at any angle, so that the maps stand still.
        std::vector<shadows::Box> boxes = world.boxes;
        boxes.push_back({vane_position - 2.1F, vane_position + 2.1F});
        sun_shadows.update(settings, shadows::Sun{sun_direction}, shadows::camera_of(view_from_world, clip_from_view),
                           boxes, [this](const mat4& clip_from_world) { draw_casters(clip_from_world); });
        sun_shadows.bind(shadow_unit, shadow_block);

        const vec3 background = view == shaded ? glm::pow(sky_radiance, vec3(1 / 2.2F)) : vec3(1);
        glClearColor(background.r, background.g, background.b, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_CULL_FACE);
        if (view < depth) {
            glViewport(0, 0, size.x, size.y);
            draw_surfaces(clip_from_view * view_from_world);
        } else {
            glViewport((size.x - size.y) / 2, 0, size.y, size.y);
            glUseProgram(map_program);
            glUniform1i(0, view == depth ? 1 : 0);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
    }

    void draw_casters(const mat4& clip_from_world) const {
        glUseProgram(caster_program);
        glUniformMatrix4fv(0, 1, GL_FALSE, &clip_from_world[0][0]);
        for (const Model* model : {&world, &vane}) {
            // In this mode the mask alone holds the static shadows.
            if (model == &world && settings.shadowmask_mode == shadows::MaskMode::always) continue;
            glUniformMatrix4fv(1, 1, GL_FALSE, &model->world_from_model[0][0]);
            glBindVertexArray(model->vertex_array);
            glDrawArrays(GL_TRIANGLES, 0, model->parts.back().first + model->parts.back().count);
        }
    }

    void draw_surfaces(const mat4& clip_from_world) const {
        glUseProgram(surface_program);
        glUniformMatrix4fv(0, 1, GL_FALSE, &clip_from_world[0][0]);
        glUniform4f(2, -sun_direction.x, -sun_direction.y, -sun_direction.z, sun_irradiance);
        glUniform1i(5, view);
        for (const Model* model : {&world, &vane}) {
            glUniformMatrix4fv(1, 1, GL_FALSE, &model->world_from_model[0][0]);
            glBindVertexArray(model->vertex_array);
            for (const Part& part : model->parts) {
                const glm::vec4 ambient =
                    part.lightmap != 0 ? glm::vec4(part.lightmap_scale, 1) : glm::vec4(sky_radiance, 0);
                glUniform4fv(3, 1, &ambient.x);
                glUniform3fv(4, 1, &part.albedo.x);
                glBindTextures(lightmap_unit, 1, &part.lightmap);
                glDrawArrays(GL_TRIANGLES, part.first, part.count);
            }
        }
    }
};

// 5. Screenshots. They are drawn off screen, since a window need not keep the pixels that are hidden.

void save_picture(Engine& engine, glm::ivec2 size, const std::string& file) {
    GLuint framebuffer = 0;
    std::array<GLuint, 2> buffers{};
    glCreateFramebuffers(1, &framebuffer);
    glCreateRenderbuffers(2, buffers.data());
    glNamedRenderbufferStorage(buffers[0], GL_RGBA8, size.x, size.y);
    glNamedRenderbufferStorage(buffers[1], GL_DEPTH_COMPONENT24, size.x, size.y);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, buffers[0]);
    glNamedFramebufferRenderbuffer(framebuffer, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, buffers[1]);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    engine.draw(size);

    std::vector<unsigned char> pixels(size_t{3} * size.x * size.y);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(2, buffers.data());
    require(glGetError() == GL_NO_ERROR, "OpenGL reported an error");
    stbi_flip_vertically_on_write(1);
    require(stbi_write_png(file.c_str(), size.x, size.y, 3, pixels.data(), 0) != 0, file + ": cannot be written");
    std::cout << "Wrote " << file << std::endl;
}

std::string unused_screenshot_name() {
    for (int number = 1;; ++number) {
        std::string name = "screenshot-" + std::to_string(number) + ".png";
        if (!fs::exists(name)) return name;
    }
}

// 6. The window.

void show_panel(Engine& engine) {
    ImGui::SetNextWindowPos({10, 10}, ImGuiCond_Once);
    ImGui::Begin("Shadows", nullptr, ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::Combo("view", &engine.view, view_names.data(), view_names.size());
    for (const Knob& knob : knobs) {
        const int flags = ImGuiSliderFlags_AlwaysClamp | (knob.is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
        if (int* const* whole = std::get_if<int*>(&knob.value)) {
            ImGui::SliderInt(knob.name, *whole, static_cast<int>(knob.least), static_cast<int>(knob.most), "%d", flags);
        } else {
            ImGui::SliderScalar(knob.name, ImGuiDataType_Double, std::get<double*>(knob.value), &knob.least, &knob.most,
                                knob.least > 0 && knob.least < 1 ? "%.6f" : "%.2f", flags);
        }
    }
    settings.blur |= 1;
    ImGui::TextUnformatted("Drag to look, W A S D to fly, F12 for a screenshot");
    ImGui::End();
}

void fly(Camera& camera, GLFWwindow* window) {
    const ImGuiIO& io = ImGui::GetIO();
    const vec3 right = glm::normalize(glm::cross(camera.forward, vec3(0, 1, 0)));
    if (!io.WantCaptureMouse && (io.MouseDown[0] || io.MouseDown[1]) && !io.MouseClicked[0] && !io.MouseClicked[1]) {
        constexpr float radians_per_pixel = 0.003F;
        constexpr float steepest = 0.99F;  // Straight up or down, there is no right.
        const vec3 turn = io.MouseDelta.x * right - io.MouseDelta.y * glm::cross(right, camera.forward);
        const vec3 turned = glm::normalize(camera.forward + radians_per_pixel * turn);
        if (std::abs(turned.y) < steepest) camera.forward = turned;
    }
    if (io.WantTextInput) return;
    constexpr float metres_per_second = 10;
    const auto axis = [window](int more, int less) {
        return static_cast<float>(glfwGetKey(window, more) - glfwGetKey(window, less));
    };
    camera.eye += metres_per_second * io.DeltaTime *
                  (axis(GLFW_KEY_W, GLFW_KEY_S) * camera.forward + axis(GLFW_KEY_D, GLFW_KEY_A) * right);
}

void run_window(Engine& engine, GLFWwindow* window) {
    static bool wants_screenshot = false;
    glfwSetKeyCallback(window, [](GLFWwindow*, int key, int, int action, int) {
        if (key == GLFW_KEY_F12 && action == GLFW_PRESS) wants_screenshot = true;
    });
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window, true);
    ImGui_ImplOpenGL3_Init();
    glfwSwapInterval(1);
    while (glfwWindowShouldClose(window) == 0) {
        glfwPollEvents();
        glm::ivec2 size(0);
        glfwGetFramebufferSize(window, &size.x, &size.y);
        size = glm::max(size, 1);  // A minimised window has none.
        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplGlfw_NewFrame();
        ImGui::NewFrame();
        show_panel(engine);
        fly(engine.camera, window);
        engine.seconds = static_cast<float>(glfwGetTime());

        if (std::exchange(wants_screenshot, false)) save_picture(engine, size, unused_screenshot_name());
        engine.draw(size);
        ImGui::Render();
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        glfwSwapBuffers(window);
    }
}

// 7. The command line.

const char* const usage =
    "usage: example_engine [BAKED_FOLDER] [--capture OUT.png] [--view NAME] [--set shadow.KEY=VALUE]...";

struct Options {
    fs::path baked = fs::path(EXAMPLE_FOLDER) / "baked";
    std::string capture;
    std::optional<int> view;
};

void set_knob(const std::string& assignment) {
    for (const Knob& knob : knobs) {
        const std::string start = std::string("shadow.") + knob.name + "=";
        if (!assignment.starts_with(start)) continue;
        std::istringstream text(assignment.substr(start.size()));
        std::visit([&text](auto* value) { text >> *value; }, knob.value);
        return require(!text.fail() && text.eof(), assignment + ": not a number that suits it");
    }
    require(false, assignment + ": no such setting");
}

Options read_options(const std::vector<std::string>& words) {
    Options options;
    for (size_t index = 0; index < words.size(); ++index) {
        const std::string& word = words[index];
        if (!word.starts_with("-")) {
            options.baked = word;
            continue;
        }
        require(++index < words.size(), usage);
        if (word == "--capture") {
            options.capture = words[index];
        } else if (word == "--set") {
            set_knob(words[index]);
        } else {
            require(word == "--view", usage);
            const auto found = std::ranges::find(view_names, words[index]);
            require(found != view_names.end(), "the views are shaded, visibility, realtime, mask, depth and moments");
            options.view = static_cast<int>(found - view_names.begin());
        }
    }
    shadows::check(settings);
    return options;
}

void run(const Options& options) {
    const bool has_window = options.capture.empty();
    require(glfwInit() == GLFW_TRUE, "there is no display; on Linux, xvfb-run gives one");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_VISIBLE, has_window ? GLFW_TRUE : GLFW_FALSE);
    GLFWwindow* window = glfwCreateWindow(picture_size.x, picture_size.y, "Moment shadows", nullptr, nullptr);
    require(window != nullptr, "there is no OpenGL 4.5 driver");
    glfwMakeContextCurrent(window);
    gladLoadGL(glfwGetProcAddress);

    Engine engine{.world = load_model(options.baked / "static.obj")};
    engine.view = options.view.value_or(has_window ? shaded : visibility);
    if (has_window) return run_window(engine, window);
    save_picture(engine, picture_size, options.capture);
}

}  // namespace

int main(int argc, char** argv) {
    int status = 0;
    try {
        run(read_options({argv + 1, argv + argc}));
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        status = 1;
    }
    glfwTerminate();
    return status;
}
