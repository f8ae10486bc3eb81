#pragma once

#include "cli/console.h"
#include "cli/options.h"
#include "workflow/json.h"

namespace gnomon {

inline void print_result(const Options& options, const Json& json, const std::string& text) {
    end_progress();
    fmt::print("{}", options.json ? json_text(json) : text);
}

}  // namespace gnomon
