#pragma once

#include <string>
#include <string_view>

namespace gnomon {

/// toml++ quotes the text that it read, up to and including a line's end. An error's message must stay one line.
inline std::string without_line_ends(std::string_view description) {
    std::string text(description);
    std::erase_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
    return text;
}

}  // namespace gnomon
