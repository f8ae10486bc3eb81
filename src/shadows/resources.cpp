#include "resources.h"

#include <algorithm>
#include <array>
#include <string>

#include "gnomon/shadows/settings.h"
#include "sources.h"

namespace gnomon::shadows {
namespace {

/// The greatest count up to the wanted one that the device lists. It would round any other up.
int available_samples(const Gl& gl, const Shape& shape) {
    std::array<int, 16> counts{};
    gl.GetInternalformativ(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, shape.depth_format, GL_SAMPLES, counts.size(),
                           counts.data());
    int most = 1;
    for (const int count : counts) most = count <= shape.samples ? std::max(most, count) : most;
    return most;
}

void make_array(const Gl& gl, unsigned& texture, unsigned format, int side, int layers, int samples = 1) {
    if (samples > 1) {
        gl.CreateTextures(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 1, &texture);
        gl.TextureStorage3DMultisample(texture, samples, format, side, side, layers, 1);
    } else {
        gl.CreateTextures(GL_TEXTURE_2D_ARRAY, 1, &texture);
        gl.TextureStorage3D(texture, 1, format, side, side, layers);
        gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        gl.TextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        gl.TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    int width = 0;  // glGetError would take the engine's errors too.
    gl.GetTextureLevelParameteriv(texture, 0, GL_TEXTURE_WIDTH, &width);
    if (width != side) throw Error("resolution: the device has no room for maps of " + std::to_string(side));
}

void make_program(const Gl& gl, unsigned& program, const std::string& macros, const char* source) {
    const std::string text = "#version 450 core\n#define SOURCE_UNIT 0\n#define TARGET_FORMAT rgba16\n" + macros +
                             "\n" + sources::moments + source;
    const char* pointer = text.c_str();
    program = gl.CreateShaderProgramv(GL_COMPUTE_SHADER, 1, &pointer);
    int is_linked = 0;
    gl.GetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (is_linked != 0) return;
    std::array<char, 512> log{};
    gl.GetProgramInfoLog(program, log.size(), nullptr, log.data());
    const std::string lines = log.data();
    throw Error("the driver refused a shadow filter: " + lines.substr(0, lines.find('\n')));
}

}  // namespace

std::unique_ptr<Resources> Resources::make(const Gl& gl, const Shape& shape) {
    auto made = std::make_unique<Resources>(gl, shape);
    const int samples = available_samples(gl, shape);
    make_array(gl, made->depth, shape.depth_format, shape.resolution, shape.layers, samples);
    make_array(gl, made->scratch, GL_RGBA16, shape.resolution, 2);
    make_array(gl, made->moments, GL_RGBA16, shape.resolution, shape.layers);
    gl.CreateBuffers(1, &made->uniforms);
    for (int layer = 0; layer < shape.layers; ++layer) {
        gl.CreateFramebuffers(1, &made->framebuffers.emplace_back());
        gl.NamedFramebufferTextureLayer(made->framebuffers.back(), GL_DEPTH_ATTACHMENT, made->depth, 0, layer);
    }
    const std::string blur = "#define BLUR_TAPS " + std::to_string(shape.taps) + "\n#define VERTICAL ";
    make_program(gl, made->programs.resolve, "#define DEPTH_SAMPLES " + std::to_string(samples), sources::resolve);
    make_program(gl, made->programs.blur_rows, blur + "0", sources::blur);
    make_program(gl, made->programs.blur_columns, blur + "1", sources::blur);
    return made;
}

// OpenGL ignores the name 0 in all of these.
Resources::~Resources() {
    for (const unsigned program : {programs.resolve, programs.blur_rows, programs.blur_columns})
        gl.DeleteProgram(program);
    for (const unsigned framebuffer : framebuffers) gl.DeleteFramebuffers(1, &framebuffer);
    for (const unsigned texture : {depth, scratch, moments}) gl.DeleteTextures(1, &texture);
    gl.DeleteBuffers(1, &uniforms);
}

}  // namespace gnomon::shadows
