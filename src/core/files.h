#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gnomon {

using Path = std::filesystem::path;

/// All text in the program is UTF-8. These convert between it and the system's own encoding of paths.
Path path_from_utf8(std::string_view text);
std::string to_utf8(const Path& path);

/// Includes the dot: ".png" for "A.PNG".
std::string lower_case_extension(const Path& path);

std::string read_file(const Path& path);

/// Writes atomically, by renaming a temporary file, so a failure keeps the earlier file. Creates missing folders.
void write_file(const Path& path, std::string_view bytes);

}  // namespace gnomon
