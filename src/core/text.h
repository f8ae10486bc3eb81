// All text is UTF-8.
#pragma once

#include "core/files.h"

namespace gnomon {

/// A text file's content, less its byte-order mark and any zeros that pad its end. Throws Error if it holds other
/// zeros, as UTF-16 and binary files do.
std::string read_text(const Path& path);
/// The same for bytes that are in memory already.
std::string_view text_of(std::string_view bytes, std::string_view name);

/// Without the spaces and tabs at either end.
std::string_view trimmed(std::string_view text);

/// Equal for names that differ only in letter case, or in how their accents are composed. One that is not UTF-8 stays
/// as it is.
std::string folded(std::string_view name);

struct Utf8Character {
    char32_t code = 0;
    size_t length = 0;  // 0 if the bytes are not UTF-8.
};

/// Of bytes that are not empty.
Utf8Character first_character(std::string_view bytes);
bool is_utf8(std::string_view bytes);

}  // namespace gnomon
