#pragma once

#include <utility>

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

    /// The handle stays valid, also across reloads, until a program is built from another version of one of its
    /// attached files. The look-up compares strings: see ProgramVariants for draws.
    const Handle& get(const ProgramKey& key);
    void use(const ProgramKey& key) { glUseProgram(get(key).id()); }

    /// Reads the files again and rebuilds every program, or throws and changes nothing.
    void reload();

    /// Counts reloads, so that caches can drop what older shaders made.
    int generation() const { return generation_; }

    /// How many handles have ceased to be valid.
    size_t dropped() const { return dropped_; }

private:
    std::optional<Path> folder_;
    ShaderFiles files_;
    std::map<ProgramKey, Handle> programs_;
    int generation_ = 0;
    size_t dropped_ = 0;
};

/// Switches between the variants of a program with no work on strings. `Variant` is a small struct of numbers and
/// flags with an ordering, and a member `key()` that spells out its files and macros.
template <typename Variant>
class ProgramVariants {
public:
    void use(Programs& programs, const Variant& variant) {
        if (std::exchange(dropped_, programs.dropped()) != programs.dropped()) known_.clear();
        const Handle*& program = known_[variant];
        if (program == nullptr) program = &programs.get(variant.key());
        glUseProgram(program->id());
    }

private:
    std::map<Variant, const Handle*> known_;
    size_t dropped_ = 0;
};

}  // namespace gnomon::gl
