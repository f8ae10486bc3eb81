#include "workflow/markup.h"

#include <array>
#include <bit>
#include <cstdint>

#include "core/format.h"

namespace gnomon {
namespace {

/// The bytes of the first character, or 0 if it is not UTF-8 (RFC 3629) or not allowed in XML 1.0 (section 2.2).
size_t xml_character_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return lead >= ' ' || lead == '\t' || lead == '\n' ? 1 : 0;
    const auto length = static_cast<size_t>(std::countl_one(lead));
    if (length < 2 || length > 4 || length > text.size()) return 0;
    uint32_t code = lead & (0xFFU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((byte & 0xC0) != 0x80) return 0;
        code = code << 6 | (byte & 0x3F);
    }
    constexpr std::array<uint32_t, 3> least_codes{0x80, 0x800, 0x10000};
    const bool is_excluded = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
    return code >= least_codes[length - 2] && !is_excluded ? length : 0;
}

}  // namespace

std::string markup_text(std::string_view text) {
    std::string markup;
    while (!text.empty()) {
        const size_t length = xml_character_length(text);
        if (length == 0) {
            markup += "&#65533;";
        } else if (std::string_view("&<>\"'").find(text[0]) != std::string_view::npos) {
            markup += fmt::format("&#{};", int{text[0]});
        } else {
            markup += text.substr(0, length);
        }
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return markup;
}

std::string joined_modules(std::span<const std::string_view> modules) {
    std::string script;
    for (const std::string_view part : modules) script += part;
    for (size_t at = 0; (at = script.find("\nimport ")) != std::string::npos;)
        script.erase(at, script.find('\n', at + 1) - at);
    return script;
}

}  // namespace gnomon
