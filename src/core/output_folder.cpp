#include "core/output_folder.h"

#include <algorithm>

#include "core/error.h"

namespace gnomon {

namespace fs = std::filesystem;

bool file_holds(const Path& file, std::string_view text) {
    std::error_code absent;
    return fs::is_regular_file(file, absent) && read_file(file).find(text) != std::string::npos;
}

OutputFolder::OutputFolder(Path folder, OutputKind kind, std::set<Path> inputs)
    : folder_(std::move(folder)), kind_(std::move(kind)), inputs_(std::move(inputs)), staged_(folder_) {
    remove_abandoned_files(folder_);
}

std::string OutputFolder::obstacle(const Path& name) const {
    const Path file = folder_ / name;
    std::error_code absent;
    if (!fs::exists(fs::symlink_status(file, absent))) return "";
    if (fs::is_directory(file, absent)) return "cannot write: it is a folder";
    if (!fs::is_regular_file(file, absent)) return "cannot write: it is not a plain file";
    constexpr std::string_view outcome = "so it is not written over; choose another folder";
    if (std::ranges::any_of(inputs_, [&](const Path& input) { return fs::equivalent(input, file, absent); }))
        return fmt::format("the scene is read from this file, {}", outcome);
    // An empty file has nothing to lose, and a shell makes one for `--json > FILE` before the program starts.
    if (fs::is_empty(file, absent) || kind_.has_made(file)) return "";
    return fmt::format("no {} made this file, {}", kind_.name, outcome);
}

void OutputFolder::require_free(const Path& name) const {
    if (const std::string cause = obstacle(name); !cause.empty()) fail("{}: {}", to_utf8(folder_ / name), cause);
}

void OutputFolder::check(const Path& name) const {
    require_free(name);
    StagedFiles(folder_).add(name, "");
}

void OutputFolder::add(const Path& name, std::string_view bytes) {
    require_free(name);
    staged_.add(name, bytes);
}

void OutputFolder::remove(const Path& name) {
    require_free(name);
    staged_.remove(name);
}

}  // namespace gnomon
