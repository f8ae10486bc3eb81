#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/format.h"

namespace gnomon {

/// Bad input or a failure outside the program. The message is one line: the file, line or key, then the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws an Error with a formatted message.
template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(fmt::format(format, std::forward<Args>(args)...));
}

/// One-line messages about faults that did not stop the work. The commands print them and the viewer shows them.
using Warnings = std::vector<std::string>;

}  // namespace gnomon
