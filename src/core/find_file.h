#pragma once

#include <optional>

#include "core/files.h"

namespace gnomon {

/// Of UTF-8 text: the letters of ASCII and Latin-1.
std::string lower_case(std::string_view text);

/// The file that a name written on any system means: it may have backslashes, or another letter case than the disk.
std::optional<Path> find_file(const Path& folder, std::string_view name_as_written);

/// With its folders' links and ".." resolved. A link in the last place stays, since the files that a model names lie
/// beside the link.
Path absolute_path(const Path& path);

}  // namespace gnomon
