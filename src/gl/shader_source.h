#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/files.h"

namespace gnomon::gl {

/// Shader files' text, by their path under shaders/.
using ShaderFiles = std::map<std::string, std::string>;

/// Reads them from a folder, or else takes those that are embedded in the executable.
ShaderFiles read_shader_files(const std::optional<Path>& folder);

/// Code from outside shaders/.
struct AttachedFile {
    std::string name;  // For messages.
    std::string text;
    auto operator<=>(const AttachedFile&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// The macros that choose a shader's variant.
class Defines {
public:
    Defines& set(const std::string& name, std::string value);
    Defines& set(const std::string& name, int value) { return set(name, std::to_string(value)); }

    /// Passes a value of a C++ enumeration by its name: ("VIEW", "shaded") defines VIEW_SHADED. The enumeration is
    /// then declared in C++ alone, and no numbers have to agree.
    Defines& select(std::string_view kind, std::string_view name);

    /// `#include MACRO` then stands for the file.
    Defines& attach(const std::string& macro, AttachedFile file);

    const std::map<std::string, std::string>& values() const { return values_; }
    const std::map<std::string, AttachedFile>& attached() const { return attached_; }
    auto operator<=>(const Defines&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm

private:
    std::map<std::string, std::string> values_;
    std::map<std::string, AttachedFile> attached_;
};

struct ShaderSource {
    std::string text;
    /// "file:line" for each line of the text. A fault in an attached file often shows only in what follows it, so those
    /// lines have "attached: in file:line", with the line of the attached file's `#include` where there is one.
    std::vector<std::string> origins;
};

/// Adds the version and the defines, and expands each `#include "file"` or `#include MACRO`, a file only once.
ShaderSource assemble_shader(const ShaderFiles& files, const std::string& name, const Defines& defines);

/// The first error in a compiler's log, as "file:line: message".
std::string first_error(const ShaderSource& source, const std::string& log);

}  // namespace gnomon::gl
