// Standard error: progress, warnings and failures, each as one line.
#pragma once

#include "core/error.h"
#include "core/progress.h"

namespace gnomon {

void print_error(std::string_view message);
void print_warnings(const Warnings& warnings);
void print_note(std::string_view message);

/// On a terminal one line that rewrites itself; in a log, a line every few seconds.
Progress console_progress();

/// Clears the progress line, so that results start on a clean one.
void end_progress();

}  // namespace gnomon
