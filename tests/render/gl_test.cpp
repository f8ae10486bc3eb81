#include "gl_test.h"

#include <glad/gl.h>

#include <cstdlib>

#include "gl/device.h"
#include "gl/driver_options.h"
#include "gl/headless_context.h"
#include "support/folders.h"

namespace gnomon::test {
namespace {

std::string source_of(GLuint shader) {
    GLint length = 0;
    glGetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &length);
    std::string source(length, '\0');
    glGetShaderSource(shader, length, &length, source.data());
    source.resize(length);
    return source;
}

const char* extension_of(GLuint shader) {
    GLint stage = 0;
    glGetShaderiv(shader, GL_SHADER_TYPE, &stage);
    if (stage == GL_VERTEX_SHADER) return "vert";
    return stage == GL_FRAGMENT_SHADER ? "frag" : "comp";
}

std::shared_ptr<void> open_context_as_the_program_does() {
    gl::set_driver_options();
    return gl::open_headless_context({.debug = true});
}

}  // namespace

GlTest::GlTest() : context_(open_context_as_the_program_does()) {}

GlTest::~GlTest() {
    EXPECT_EQ(gl::take_debug_errors(), Warnings());
}

void GlTest::validate_shaders() {
    const TempFolder folder;
    std::vector<Path> files;
    for (GLuint id = 1; id < 4096; ++id) {
        if (glIsShader(id) == GL_FALSE) continue;
        const std::string name = fmt::format("{}.{}", id, extension_of(id));
        files.push_back(folder.write(name, source_of(id)));
    }
    if (!files.empty()) validate_files(files);
}

void GlTest::validate_files(const std::vector<Path>& files) {
    const TempFolder folder;
    std::string words;
    for (const Path& file : files) words += fmt::format(" \"{}\"", to_utf8(file));
    const Path log = folder / "log";
    const int status = std::system(fmt::format("{}{} > \"{}\"", GLSLANG_VALIDATOR, words, to_utf8(log)).c_str());
    EXPECT_EQ(status, 0) << read_file(log);
}

}  // namespace gnomon::test
