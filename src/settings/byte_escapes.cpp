#include "settings/byte_escapes.h"

#include "core/text.h"

namespace gnomon {
namespace {

constexpr char32_t first_escape = 0xf780;  // For the byte 0x80. Lower ones are ASCII.
constexpr char32_t last_escape = 0xf7ff;
constexpr size_t escape_length = 3;

bool is_escape(const Utf8Character& character) {
    return character.code >= first_escape && character.code <= last_escape;
}

}  // namespace

std::string escape_stray_bytes(std::string_view bytes) {
    std::string text;
    while (!bytes.empty()) {
        const Utf8Character character = first_character(bytes);
        if (character.length > 0 && !is_escape(character)) {
            text += bytes.substr(0, character.length);
            bytes.remove_prefix(character.length);
            continue;
        }
        const char32_t code = first_escape | static_cast<unsigned char>(bytes.front());
        for (const char32_t byte : {0xe0 | code >> 12, 0x80 | (code >> 6 & 0x3f), 0x80 | (code & 0x3f)}) {
            text += static_cast<char>(byte);
        }
        bytes.remove_prefix(1);
    }
    return text;
}

std::string unescape_stray_bytes(std::string_view text) {
    std::string bytes;
    while (!text.empty()) {
        const Utf8Character character = first_character(text);
        bytes += is_escape(character) ? static_cast<char>(character.code & 0xff) : text.front();
        text.remove_prefix(is_escape(character) ? escape_length : 1);
    }
    return bytes;
}

}  // namespace gnomon
