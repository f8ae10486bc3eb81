#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gnomon {

/// Removes the first word from `text` and returns it. Spaces and tabs separate words.
std::string_view take_word(std::string_view& text);

/// Whether `word` has a digit, and only characters that a number may have. False for "nan" and for "0,5".
bool looks_like_a_number(std::string_view word);

/// Whether a word of `text` is a number such as "0,5", which a program wrote in its user's locale.
bool has_decimal_comma(std::string_view text);

/// The number that `word` starts with, in any locale. One too large for a double is infinite. None for "nan" and "inf".
std::optional<double> parse_number(std::string_view word);

/// Iterates over the statements of an OBJ or MTL file. It accepts any system's line ends and a byte order mark, and
/// joins a line that ends in a backslash to the next.
class Statements {
public:
    explicit Statements(std::string_view text);

    /// Moves to the next line that is neither empty nor a comment; false at the end.
    bool next();

    std::string_view keyword;
    std::string_view arguments;  // With no blanks at either end.
    unsigned line = 0;

private:
    std::string_view take_line();

    std::string_view text_;
    std::string joined_;
};

}  // namespace gnomon
