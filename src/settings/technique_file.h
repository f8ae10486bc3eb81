// Reads a technique's file. The lines that start with `//!` are its header, in TOML: see docs/techniques.md.
#pragma once

#include "settings/techniques.h"

namespace gnomon {

/// Whether a value of `shadow.technique` names a file, and not a built-in technique.
bool names_technique_file(std::string_view name);

/// What GLSL takes as a name, less the names that it keeps for itself by their form.
bool is_parameter_name(std::string_view name);

/// `file` is empty for a built-in technique. Fails with the file's name and the line. The code is not looked at.
Technique parse_technique(std::string name, Path file, std::string_view bytes);

/// `file` is an absolute path.
Technique read_technique(const Path& file);

}  // namespace gnomon
