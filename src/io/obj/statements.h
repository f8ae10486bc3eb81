// tinyobjloader takes one plain statement to a line. These bring a file as people save it into that form.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace gnomon {

/// Removes the first word from `text` and returns it. Spaces and tabs separate words.
std::string_view take_word(std::string_view& text);

/// Whether `word` has a digit, and only characters that a number may have. False for "nan" and for "0,5".
bool looks_like_a_number(std::string_view word);

/// Whether a word of `text` is a number such as "0,5", which a program wrote in its user's locale.
bool has_decimal_comma(std::string_view text);

struct Statement {
    std::string_view keyword;
    std::string_view arguments;  // With no blanks at either end.
    unsigned line = 0;
};

/// Of an OBJ or MTL file, with any system's line ends. A line that ends in a backslash is joined to the next.
void for_each_statement(std::string_view text, const std::function<void(const Statement&)>& take);

}  // namespace gnomon
