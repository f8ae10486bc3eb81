// What the pages, plots and XML files that Gnomon writes have in common.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace gnomon {

/// Any bytes as text for HTML, SVG or XML, in an element or a quoted attribute. Those that XML cannot hold, such as
/// control characters and bytes that are not UTF-8, become U+FFFD.
std::string markup_text(std::string_view text);

/// JavaScript modules, each after those that it imports, as one script that needs no other file.
std::string joined_modules(std::span<const std::string_view> modules);

}  // namespace gnomon
