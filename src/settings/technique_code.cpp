#include "settings/technique_code.h"

#include <algorithm>
#include <cctype>

#include "core/error.h"

namespace gnomon {
namespace {

/// Where the comment or `#version` line that starts at `start` ends; `start` itself if none does, or if it never ends.
size_t end_of_ignored(std::string_view text, size_t start) {
    const std::string_view rest = text.substr(start);
    if (rest.starts_with("/*")) {
        const size_t close = text.find("*/", start + 2);
        return close == std::string_view::npos ? start : close + 2;
    }
    if (!rest.starts_with("//") && !rest.starts_with("#version")) return start;
    size_t end = text.find('\n', start);
    while (end != std::string_view::npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
    return std::min(end, text.size());
}

/// Removes and returns the next word or sign of `code`. Empty at its end.
std::string_view take_token(std::string_view& code) {
    code.remove_prefix(std::min(code.find_first_not_of(" \t\n"), code.size()));
    const auto is_in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    const auto word_length = static_cast<size_t>(std::ranges::find_if_not(code, is_in_word) - code.begin());
    const std::string_view token = code.substr(0, std::max<size_t>(word_length, 1));
    code.remove_prefix(token.size());
    return token;
}

bool starts_with_bias(std::string_view code) {
    const std::string_view word = take_token(code);
    return word.ends_with("_bias") || word == "bleed";
}

}  // namespace

std::string technique_code(const Technique& technique) {
    const std::string_view text = technique.text;
    std::string code;
    for (size_t at = 0; at < text.size();) {
        const size_t end = end_of_ignored(text, at);
        if (end > at) {
            code.append(" ").append(std::ranges::count(text.substr(at, end - at), '\n'), '\n');
            at = end;
        } else if (text.substr(at).starts_with("/*")) {
            return code + "/*";
        } else {
            code += text[at++];
        }
    }
    return code;
}

void check_technique_code(const Technique& technique) {
    const std::string code = technique_code(technique);
    std::string_view rest = code;
    const auto refuse = [&](std::string_view cause) {
        const std::string_view before = std::string_view(code).substr(0, code.size() - rest.size());
        fail("{}:{}: {}", source_name(technique), std::ranges::count(before, '\n') + 1, cause);
    };
    std::string_view map_function;  // The one that is being defined, if it runs while the map is made.
    std::string_view previous;
    int depth = 0;
    for (std::string_view token = take_token(rest); !token.empty(); token = take_token(rest)) {
        if (previous == "/" && token == "*") refuse("this comment is never closed");
        if (depth == 0 && previous == "vec4" && (token == "encode_depth" || token == "pack_texel"))
            map_function = token;
        // The block is declared there, but holds some other pass's values, and the maps do not follow its changes.
        if (!map_function.empty() && previous == "shadow" && token == "." && starts_with_bias(rest)) {
            refuse(fmt::format("{} runs while the map is made, and cannot read `shadow`; declare a parameter",
                               map_function));
        }
        if (token == "{") ++depth;
        if (token == "}") --depth;
        if (depth <= 0 && (token == "}" || token == ";")) map_function = {};
        previous = token;
    }
}

}  // namespace gnomon
