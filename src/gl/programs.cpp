#include "gl/programs.h"

#include <algorithm>

#include "gl/errors.h"

namespace gnomon::gl {
namespace {

GLenum stage_of(std::string_view name) {
    if (name.ends_with(".vert")) return GL_VERTEX_SHADER;
    return name.ends_with(".frag") ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER;
}

std::string log_of(GLuint id, PFNGLGETSHADERINFOLOGPROC get_log) {
    std::string log(4096, '\0');
    GLsizei length = 0;
    get_log(id, static_cast<GLsizei>(log.size()), &length, log.data());
    log.resize(length);
    return log;
}

Handle compile(const ShaderFiles& files, const std::string& name, const Defines& defines) {
    const ShaderSource source = assemble_shader(files, name, defines);
    Handle shader(GL_SHADER, glCreateShader(stage_of(name)), name);
    const char* text = source.text.c_str();
    glShaderSource(shader.id(), 1, &text, nullptr);
    glCompileShader(shader.id());
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader.id(), GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) {
        check_errors("a shader");
        throw Error(first_error(source, log_of(shader.id(), glGetShaderInfoLog)));
    }
    return shader;
}

/// What a message calls a program: by its attached code if it has any, since a fault most likely lies there.
std::string program_name(const ProgramKey& key) {
    for (const auto& [macro, file] : key.defines.attached()) {
        if (!file.text.empty()) return fmt::format("{}: in {}", file.name, key.stages.back());
    }
    return key.stages.back();
}

bool attach_different_versions(const Defines& first, const Defines& second) {
    return std::ranges::any_of(first.attached(), [&](const auto& entry) {
        const auto other = second.attached().find(entry.first);
        return other != second.attached().end() && other->second.name == entry.second.name &&
               other->second.text != entry.second.text;
    });
}

}  // namespace

Handle build_program(const ShaderFiles& files, const ProgramKey& key) {
    Handle program(GL_PROGRAM, glCreateProgram(), key.stages.back());
    // A deleted shader lives on for as long as it is attached.
    for (const std::string& stage : key.stages) glAttachShader(program.id(), compile(files, stage, key.defines).id());
    glLinkProgram(program.id());
    GLint linked = GL_FALSE;
    glGetProgramiv(program.id(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        check_errors("a shader program");
        const std::string log = log_of(program.id(), glGetProgramInfoLog);
        // NVIDIA's log opens with a heading, so the line of the error is looked for.
        const size_t error = log.find("error");
        const size_t start = error == std::string::npos ? 0 : log.rfind('\n', error) + 1;
        fail("{}: {}", program_name(key), log.substr(start, log.find('\n', start) - start));
    }
    return program;
}

Programs::Programs(std::optional<Path> folder) : folder_(std::move(folder)), files_(read_shader_files(folder_)) {}

const Handle& Programs::get(const ProgramKey& key) {
    if (const auto found = programs_.find(key); found != programs_.end()) return found->second;
    Handle program = build_program(files_, key);
    // Otherwise each saved version of a file would keep its programs for good.
    std::erase_if(programs_,
                  [&](const auto& entry) { return attach_different_versions(entry.first.defines, key.defines); });
    return programs_.emplace(key, std::move(program)).first->second;
}

void Programs::reload() {
    ShaderFiles files = read_shader_files(folder_);
    std::map<ProgramKey, Handle> rebuilt;
    for (const auto& [key, program] : programs_) rebuilt.emplace(key, build_program(files, key));
    files_ = std::move(files);
    for (auto& [key, program] : programs_) program = std::move(rebuilt.at(key));
    ++generation_;
}

void ProgramVariants::use(const std::vector<Macro>& macros) {
    const Handle*& program = known_[macros];
    if (program == nullptr) {
        ProgramKey key = shared_;
        for (const Macro& macro : macros) key.defines.set(macro.name, macro.value);
        program = &programs_.get(key);
    }
    glUseProgram(program->id());
}

}  // namespace gnomon::gl
