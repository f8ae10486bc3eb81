#include "workflow/markup.h"

#include "core/format.h"
#include "core/text.h"

namespace gnomon {
namespace {

/// The bytes of the first character, or 0 if it is not UTF-8 (RFC 3629) or not allowed in XML 1.0 (section 2.2).
size_t xml_character_length(std::string_view text) {
    const auto [code, length] = first_character(text);
    const bool is_excluded = (code < ' ' && code != '\t' && code != '\n') || code == 0xFFFE || code == 0xFFFF;
    return is_excluded ? 0 : length;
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
