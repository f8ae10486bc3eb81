// A stand-in for another engine. It uses nothing of Gnomon but moments.glsl and shadowmask.glsl, and writes the
// sun's visibility as a PGM picture: example_engine OUT.pgm
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

namespace {

constexpr int size = 256;

void require(bool condition, const std::string& message) {
    if (condition) return;
    std::cerr << message << '\n';
    std::exit(1);
}

std::string text_of(const std::string& path) {
    std::ifstream file(path);
    require(file.is_open(), "cannot read " + path);
    return {std::istreambuf_iterator<char>(file), {}};
}

void open_context() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    eglInitialize(display, nullptr, nullptr);
    eglBindAPI(EGL_OPENGL_API);
    const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    require(context != EGL_NO_CONTEXT, "no OpenGL 4.5 context");
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

/// The library is plain text: it goes between the version and the engine's own code.
void use_shader(GLenum stage, const std::string& name) {
    const std::string source = "#version 450 core\n" + text_of(LIBRARY_FOLDER "/moments.glsl") +
                               text_of(LIBRARY_FOLDER "/shadowmask.glsl") + text_of(EXAMPLE_FOLDER "/" + name);
    const char* text = source.c_str();
    const GLuint program = glCreateShaderProgramv(stage, 1, &text);
    GLint linked = GL_FALSE;
    std::array<char, 2048> log{};
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    require(linked == GL_TRUE, name + ": " + log.data());
    glUseProgram(program);
}

GLuint draw_light_depth() {
    GLuint depth = 0;
    GLuint framebuffer = 0;
    GLuint no_vertices = 0;
    glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, &depth);
    glTextureStorage2DMultisample(depth, 4, GL_DEPTH_COMPONENT16, size, size, GL_TRUE);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, depth, 0);
    glCreateVertexArrays(1, &no_vertices);

    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindVertexArray(no_vertices);
    glViewport(0, 0, size, size);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_DEPTH_CLAMP);  // Casters before the near plane are flattened onto it, not lost.
    glClear(GL_DEPTH_BUFFER_BIT);
    use_shader(GL_VERTEX_SHADER, "casters.vert");
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glTextureBarrier();  // The next pass reads the depth while it is still attached.
    return depth;
}

/// Runs a compute shader from the texture in `unit` to a new one in the image unit of the same number.
GLuint run_pass(const std::string& shader, GLuint unit, GLuint source, GLenum format) {
    GLuint target = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &target);
    glTextureStorage2D(target, 1, format, size, size);
    glTextureParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glBindTextureUnit(unit, source);
    glBindImageTexture(unit, target, 0, GL_FALSE, 0, GL_WRITE_ONLY, format);
    use_shader(GL_COMPUTE_SHADER, shader);
    glDispatchCompute(size / 8, size / 8, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
    return target;
}

}  // namespace

int main(int argc, char** argv) {
    require(argc == 2, "usage: example_engine OUT.pgm");
    open_context();
    const GLuint moments = run_pass("moments.comp", 0, draw_light_depth(), GL_RGBA16);
    const GLuint picture = run_pass("shade.comp", 1, moments, GL_R8);

    std::string pixels(size * size, '\0');
    glGetTextureImage(picture, 0, GL_RED, GL_UNSIGNED_BYTE, size * size, pixels.data());
    require(glGetError() == GL_NO_ERROR, "OpenGL reported an error");
    std::ofstream file(argv[1], std::ios::binary);
    file << "P5 " << size << ' ' << size << " 255\n" << pixels << std::flush;
    require(file.good(), std::string("cannot write ") + argv[1]);
}
