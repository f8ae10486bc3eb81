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

/// The macros that choose a shader's variant.
class Defines {
public:
    Defines& set(const std::string& name, std::string value);
    Defines& set(const std::string& name, int value) { return set(name, std::to_string(value)); }

    /// Passes a value of a C++ enumeration by its name: ("VIEW", "shaded") defines VIEW_SHADED. The enumeration is
    /// then declared in C++ alone, and no numbers have to agree.
    Defines& select(std::string_view kind, std::string_view name);

    const std::map<std::string, std::string>& values() const { return values_; }
    auto operator<=>(const Defines&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm

private:
    std::map<std::string, std::string> values_;
};

struct ShaderSource {
    std::string text;
    std::vector<std::string> origins;  // "file:line" for each line of the text.
};

/// Adds the version and the defines, and expands each `#include "file"` or `#include MACRO`, a file only once.
ShaderSource assemble_shader(const ShaderFiles& files, const std::string& name, const Defines& defines);

/// The first error in a compiler's log, as "file:line: message".
std::string first_error(const ShaderSource& source, const std::string& log);

}  // namespace gnomon::gl
