#include "io/obj/statements.h"

#include <algorithm>

#include "core/text.h"

namespace gnomon {
namespace {

constexpr auto is_blank = [](char c) { return c == ' ' || c == '\t'; };

}  // namespace

std::string_view take_word(std::string_view& text) {
    const std::string_view word(text.begin(), std::ranges::find_if(text, is_blank));
    text = trimmed(text.substr(word.size()));
    return word;
}

bool looks_like_a_number(std::string_view word) {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    const auto belongs = [&](char c) {
        return is_digit(c) || c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E';
    };
    return std::ranges::all_of(word, belongs) && std::ranges::any_of(word, is_digit);
}

bool has_decimal_comma(std::string_view text) {
    while (text.find(',') != std::string_view::npos) {
        const std::string_view word = take_word(text);
        const size_t comma = word.find(',');
        if (comma == std::string_view::npos || word.find('.') != std::string_view::npos) continue;
        if (looks_like_a_number(word.substr(0, comma)) && looks_like_a_number(word.substr(comma + 1))) return true;
    }
    return false;
}

void for_each_statement(std::string_view text, const std::function<void(const Statement&)>& take) {
    std::string joined;
    for (unsigned number = 1; !text.empty() || !joined.empty(); ++number) {
        const std::string_view whole(text.begin(),
                                     std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
        text.remove_prefix(whole.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
        std::string_view line = trimmed(whole);
        if (joined.empty() && (line.empty() || line.front() == '#')) continue;
        if (line.ends_with('\\')) {
            joined.append(line).back() = ' ';
            continue;
        }
        if (!joined.empty()) line = trimmed(joined.append(line));
        const std::string_view keyword = take_word(line);
        take({keyword, line, number});
        joined.clear();
    }
}

}  // namespace gnomon
