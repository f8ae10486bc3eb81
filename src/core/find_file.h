#pragma once

#include <optional>

#include "core/files.h"

namespace gnomon {

/// Lowers the ASCII and Latin-1 letters of UTF-8 text.
std::string lower_case(std::string_view text);

/// Finds a file by a name written on any system: it may have backslashes, or differ from the disk in letter case.
std::optional<Path> find_file(const Path& folder, std::string_view name_as_written);

/// Resolves ".." and symbolic links among the folders. If the file itself is a link it is not followed, since the files
/// that a model refers to lie beside the link.
Path absolute_path(const Path& path);

}  // namespace gnomon
