#include "cli/console.h"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <optional>

#include "core/system.h"

namespace gnomon {
namespace {

struct ProgressLine {
    std::mutex mutex;
    const bool rewrites = standard_error_is_terminal();
    size_t width = 0;  // Of what is on the terminal now.
    std::optional<Stopwatch> since_last;
};

ProgressLine& progress_line() {
    static ProgressLine line;
    return line;
}

void show_progress(std::string_view stage, double fraction) {
    ProgressLine& line = progress_line();
    const std::scoped_lock lock(line.mutex);
    if (line.since_last && line.since_last->seconds() < (line.rewrites ? 0.1 : 3)) return;
    line.since_last.emplace();
    const std::string text = fmt::format("{:3.0f}% {}", 100 * fraction, stage);
    std::fputs(fmt::format("{:<{}}{}", text, line.width, line.rewrites ? '\r' : '\n').c_str(), stderr);
    if (line.rewrites) line.width = std::max(line.width, text.size());
}

/// Messages quote users' files, which may hold line breaks and terminal escapes.
void print_line(std::string_view kind, std::string_view message) {
    std::string text(message);
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' '; }, ' ');
    end_progress();
    std::fputs(fmt::format("gnomon: {}: {}\n", kind, text).c_str(), stderr);
}

}  // namespace

void print_error(std::string_view message) {
    print_line("error", message);
}

void print_warnings(const Warnings& warnings) {
    for (const std::string& warning : warnings) print_line("warning", warning);
}

void print_note(std::string_view message) {
    print_line("note", message);
}

Progress console_progress() {
    return {show_progress};
}

void end_progress() {
    ProgressLine& line = progress_line();
    const std::scoped_lock lock(line.mutex);
    if (line.width > 0) std::fputs(fmt::format("{:{}}\r", "", line.width).c_str(), stderr);
    line.width = 0;
}

}  // namespace gnomon
