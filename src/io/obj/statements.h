#pragma once

#include <string>
#include <string_view>

namespace gnomon {

/// Takes the first blank-separated word off `text`.
std::string_view take_word(std::string_view& text);

/// By its characters alone, which is quick. False for "nan", and with a decimal comma.
bool looks_like_a_number(std::string_view word);

/// Walks the lines of an OBJ or MTL file as any system saves them, joining those that end in a backslash.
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
