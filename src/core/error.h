#pragma once

#include <algorithm>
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

/// Leaves out those that are in `warnings` already, or in `given`.
inline void add_new_warnings(Warnings& warnings, const Warnings& more, const Warnings& given = {}) {
    for (const std::string& warning : more) {
        if (std::ranges::count(warnings, warning) + std::ranges::count(given, warning) == 0)
            warnings.push_back(warning);
    }
}

}  // namespace gnomon
