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

/// Builds each variant of a program when it is first used.
class Programs {
public:
    explicit Programs(std::optional<Path> folder);

    void use(const ProgramKey& key);

    /// Reads the files again and rebuilds every program, or throws and changes nothing.
    void reload();

    /// Counts reloads, so that what was made with older shaders can be told apart.
    int generation() const { return generation_; }

private:
    std::optional<Path> folder_;
    ShaderFiles files_;
    std::map<ProgramKey, Handle> programs_;
    int generation_ = 0;
};

}  // namespace gnomon::gl
