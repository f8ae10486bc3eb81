#include "io/obj/statements.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace gnomon {
namespace {

constexpr auto is_blank = [](char c) { return c == ' ' || c == '\t'; };

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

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

std::optional<double> parse_number(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double number = 0;
    const std::errc error = std::from_chars(word.data(), word.data() + word.size(), number).ec;
    if (error == std::errc::result_out_of_range) {
        const bool is_tiny = word.find('-', 1) != std::string_view::npos;  // By its exponent's sign.
        return (word.starts_with('-') ? -1 : 1) * (is_tiny ? 0 : std::numeric_limits<double>::infinity());
    }
    return error == std::errc() && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

Statements::Statements(std::string_view text) : text_(text) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (text_.starts_with(byte_order_mark)) text_.remove_prefix(byte_order_mark.size());
}

std::string_view Statements::take_line() {
    const std::string_view text(text_.begin(),
                                std::ranges::find_if(text_, [](char c) { return c == '\n' || c == '\r'; }));
    text_.remove_prefix(text.size());
    if (text_.starts_with('\r')) text_.remove_prefix(1);
    if (text_.starts_with('\n')) text_.remove_prefix(1);
    ++line;
    return trimmed(text);
}

bool Statements::next() {
    while (!text_.empty()) {
        arguments = take_line();
        if (arguments.empty() || arguments.front() == '#') continue;
        if (arguments.back() == '\\') {
            joined_ = arguments;
            while (joined_.back() == '\\') {
                joined_.back() = ' ';
                joined_ += take_line();
            }
            arguments = trimmed(joined_);
        }
        keyword = take_word(arguments);
        return true;
    }
    return false;
}

}  // namespace gnomon
