// What `diff` and `score` print.
#pragma once

#include "cli/commands/json.h"

namespace gnomon {

/// Prints the figures, with `more` in the JSON, and an error if `options.picture` is past a threshold.
Exit report_difference(const Options& options, const Difference& found, const Json& more = Json::object());

}  // namespace gnomon
