#pragma once

#include <functional>

#include "cli/options.h"

namespace gnomon {

/// Runs a command, or `viewer` where there is none, and returns the exit status. A failure ends as one line on
/// standard error.
int run_program(int argc, const char* const* argv, const std::function<int(const Options&)>& viewer);

}  // namespace gnomon
