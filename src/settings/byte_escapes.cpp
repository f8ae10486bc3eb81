#include "settings/byte_escapes.h"

#include <array>
#include <bit>

namespace gnomon {
namespace {

constexpr char32_t first_escape = 0xf780;  // For the byte 0x80. Lower ones are ASCII.
constexpr char32_t last_escape = 0xf7ff;
constexpr size_t escape_length = 3;

struct Utf8Character {
    char32_t code = 0;
    size_t length = 0;  // 0 if the bytes are not UTF-8.

    bool is_escape() const { return code >= first_escape && code <= last_escape; }
};

/// By RFC 3629, which forbids overlong forms and surrogates.
Utf8Character first_character(std::string_view bytes) {
    constexpr std::array<char32_t, 5> lowest_of_length{0, 0, 0x80, 0x800, 0x10000};
    const auto lead = static_cast<unsigned char>(bytes.front());
    const auto length = static_cast<size_t>(std::countl_one(lead));
    if (length == 0) return {lead, 1};
    if (length == 1 || length >= lowest_of_length.size() || length > bytes.size()) return {};
    char32_t code = lead & (0x7fU >> length);
    for (const char byte : bytes.substr(1, length - 1)) {
        if ((byte & 0xc0) != 0x80) return {};
        code = code << 6 | (byte & 0x3f);
    }
    if (code < lowest_of_length[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return {};
    return {code, length};
}

}  // namespace

std::string escape_stray_bytes(std::string_view bytes) {
    std::string text;
    while (!bytes.empty()) {
        const Utf8Character character = first_character(bytes);
        if (character.length > 0 && !character.is_escape()) {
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
        bytes += character.is_escape() ? static_cast<char>(character.code & 0xff) : text.front();
        text.remove_prefix(character.is_escape() ? escape_length : 1);
    }
    return bytes;
}

}  // namespace gnomon
