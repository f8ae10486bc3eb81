#pragma once

#include "gl/objects.h"
#include "gl/shader_source.h"

namespace gnomon::gl {

struct ProgramKey {
    std::vector<std::string> stages;  // Files ending in .vert, .frag or .comp.
    Defines defines;
    auto operator<=>(const ProgramKey&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// Throws an error that names the file and line.
Handle build_program(const ShaderFiles& files, const ProgramKey& key);

inline void set_uniform(int location, int value) {
    glUniform1i(location, value);
}
inline void set_uniform(int location, const vec2& value) {
    glUniform2fv(location, 1, &value.x);
}
inline void set_uniform(int location, const vec3& value) {
    glUniform3fv(location, 1, &value.x);
}
inline void set_uniform(int location, const ivec3& value) {
    glUniform3iv(location, 1, &value.x);
}
inline void set_uniform(int location, const ivec4& value) {
    glUniform4iv(location, 1, &value.x);
}
inline void set_uniform(int location, const mat4& value) {
    glUniformMatrix4fv(location, 1, GL_FALSE, &value[0][0]);
}

/// Runs the current compute program, and lets the `readers` see what it writes.
inline void dispatch(ivec2 groups, GLbitfield readers) {
    glDispatchCompute(groups.x, groups.y, 1);
    glMemoryBarrier(readers);
}

/// Builds each variant of a program when it is first used.
class Programs {
public:
    explicit Programs(std::optional<Path> folder);

    /// The handle stays valid, also across reloads, until a program is built from another version of one of its
    /// attached files. The look-up compares strings: see ProgramVariants for draws.
    const Handle& get(const ProgramKey& key);

    /// Also sets the uniforms at locations 0, 1 and so on.
    template <typename... Values>
    void use(const ProgramKey& key, const Values&... uniforms) {
        glUseProgram(get(key).id());
        [[maybe_unused]] int location = 0;
        (set_uniform(location++, uniforms), ...);
    }

    /// Reads the files again and rebuilds every program, or throws and changes nothing.
    void reload();

    /// Counts reloads, so that caches can drop what older shaders made.
    int generation() const { return generation_; }

private:
    std::optional<Path> folder_;
    ShaderFiles files_;
    std::map<ProgramKey, Handle> programs_;
    int generation_ = 0;
};

struct Macro {
    const char* name;  // A literal.
    int value;
    auto operator<=>(const Macro&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// Switches between the variants of a program from draw to draw, with no work on strings. It keeps their handles, so
/// one whose key has attached files must not outlive its pass.
class ProgramVariants {
public:
    ProgramVariants(Programs& programs, ProgramKey shared) : programs_(programs), shared_(std::move(shared)) {}

    /// The variant that has these macros besides the shared ones.
    void use(const std::vector<Macro>& macros);

private:
    Programs& programs_;
    ProgramKey shared_;
    std::map<std::vector<Macro>, const Handle*> known_;
};

}  // namespace gnomon::gl
