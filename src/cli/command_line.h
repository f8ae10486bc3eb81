#pragma once

#include "cli/options.h"
#include "core/error.h"

namespace gnomon {

class UsageError : public Error {
public:
    using Error::Error;
};

/// None where --help or --version was asked for, and printed.
std::optional<Options> parse_command_line(int argc, const char* const* argv);

}  // namespace gnomon
