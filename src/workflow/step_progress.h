#pragma once

#include <string>

#include "core/progress.h"

namespace gnomon {

/// The progress of one of a job's `count` steps. Its stages are shown after its name, if it has one.
inline Progress step_progress(const Progress& whole, const std::string& name, size_t index, size_t count) {
    const auto listener = [=, prefix = name.empty() ? name : name + ": "](std::string_view stage, double fraction) {
        whole.report(prefix + std::string(stage), (static_cast<double>(index) + fraction) / static_cast<double>(count));
    };
    return {listener, whole.stop};
}

}  // namespace gnomon
