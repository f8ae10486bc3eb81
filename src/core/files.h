#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gnomon {

using Path = std::filesystem::path;

/// All text in the program is UTF-8, whatever the platform's paths are.
Path path_from_utf8(std::string_view text);
std::string to_utf8(const Path& path);

/// False for the accents of Latin-1 and its like, whose bytes stand alone.
bool looks_like_utf8(std::string_view text);

/// With its dot: ".png" for "A.PNG".
std::string lower_case_extension(const Path& path);

std::string read_file(const Path& path);

/// Makes missing folders. The file appears whole or not at all, and a failure keeps the earlier one.
void write_file(const Path& path, std::string_view bytes);

}  // namespace gnomon
