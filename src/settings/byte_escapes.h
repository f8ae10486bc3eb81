// TOML text must be UTF-8, but on Unix a file's name may be any bytes. So a byte that is not part of a UTF-8 character
// is stored as the private-use character U+F700 plus its value.
#pragma once

#include <string>
#include <string_view>

namespace gnomon {

std::string escape_stray_bytes(std::string_view bytes);
std::string unescape_stray_bytes(std::string_view text);

}  // namespace gnomon
