#include "core/staged_files.h"

#include <cerrno>
#include <fstream>
#include <mutex>
#include <random>
#include <set>

#include "core/error.h"
#include "core/system.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view staging_prefix = ".gnomon-";
constexpr std::string_view staging_suffix = ".partial";

// The entries of a staging folder. Which of them exist tells how far a commit has come.
constexpr const char* lock_name = "lock";          // Locked for as long as its process lives.
constexpr const char* new_name = "new";            // The files that have yet to move into place.
constexpr const char* leaving_name = "leaving";    // The earlier files, while they are being moved away.
constexpr const char* replaced_name = "replaced";  // The same, once they all are.

std::error_code move_file(const Path& from, const Path& to) {
    std::error_code error;
    if (to.has_parent_path()) fs::create_directories(to.parent_path(), error);
    if (!error) fs::rename(from, to, error);
    return error;
}

bool is_taken(const Path& path) {
    std::error_code absent;
    return fs::exists(fs::symlink_status(path, absent));
}

bool is_real_folder(const Path& path) {
    std::error_code absent;
    return fs::is_directory(fs::symlink_status(path, absent));
}

/// Moves each file whose place is free. Returns false if one could not be moved.
bool move_tree(const Path& from, const Path& to) {
    if (!is_real_folder(from)) return true;
    std::error_code error;
    std::vector<Path> names;
    for (fs::recursive_directory_iterator entry(from, error), end; entry != end; entry.increment(error)) {
        if (!is_real_folder(entry->path())) names.push_back(entry->path().lexically_relative(from));
    }
    bool moved = !error;
    for (const Path& name : names) moved = (is_taken(to / name) || !move_file(from / name, to / name)) && moved;
    return moved;
}

/// Undoes or finishes any commit, and removes the staging folder unless it still holds files that are needed.
void settle_staging(const Path& staging, std::shared_ptr<void> lock) {
    const Path folder = staging.parent_path();
    if (!move_tree(staging / leaving_name, folder)) return;
    if (is_taken(staging / replaced_name) && !move_tree(staging / new_name, folder)) return;
    std::error_code error;
    fs::remove_all(staging, error);
    lock.reset();
    if (error) fs::remove_all(staging, error);  // Windows and NFS keep a file until it is closed.
}

bool is_first_visit(const Path& folder) {
    static std::mutex mutex;
    static std::set<Path> visited;
    const std::scoped_lock lock(mutex);
    return visited.insert(folder).second;
}

}  // namespace

void remove_abandoned_files(const Path& folder) {
    std::error_code ignored;
    std::vector<Path> found;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, ignored), end; entry != end;
         entry.increment(ignored)) {
        const std::string name = to_utf8(entry->path().filename());
        if (name.starts_with(staging_prefix) && name.ends_with(staging_suffix)) found.push_back(entry->path());
    }
    for (const Path& staging : found) {
        if (!is_real_folder(staging)) continue;
        if (std::shared_ptr<void> lock = try_lock_file(staging / lock_name)) settle_staging(staging, std::move(lock));
    }
}

StagedFiles::~StagedFiles() {
    if (!staging_.empty()) settle_staging(staging_, std::move(lock_));
}

void StagedFiles::check(const std::error_code& error, const Path& name) const {
    if (error) fail("{}: cannot write: {}", to_utf8(folder_ / name), error.message());
}

void StagedFiles::make_staging_folder(const Path& name) {
    if (is_first_visit(folder_)) remove_abandoned_files(folder_);
    delay_.emplace();
    // Another process may take the folder for abandoned before it is locked. Where nothing can be locked, none does.
    constexpr int attempts = 3;
    for (int attempt = 0; attempt < attempts && !(lock_ && is_taken(staging_ / lock_name)); ++attempt) {
        std::error_code error;
        if (!staging_.empty()) fs::remove_all(staging_, error);
        staging_ = folder_ / fmt::format("{}{:08x}{}", staging_prefix, std::random_device()(), staging_suffix);
        fs::create_directories(staging_, error);
        check(error, name);
        lock_ = try_lock_file(staging_ / lock_name);
    }
}

void StagedFiles::add(const Path& name, std::string_view bytes) {
    if (staging_.empty()) make_staging_folder(name);
    SignalDelay::throw_if_signalled();
    const Path staged = staging_ / new_name / name;
    std::error_code error;
    fs::create_directories(staged.parent_path(), error);
    check(error, name);
    errno = 0;
    std::ofstream file(staged, std::ios::binary);
    file.write(bytes.data(), std::ssize(bytes));
    file.close();
    if (!file) check({errno != 0 ? errno : EIO, std::generic_category()}, name);
    // Otherwise a power cut could keep the rename and lose the content, and the earlier file with it.
    if (!bytes.empty()) check(flush_to_disk(staged), name);
    added_.push_back(name);
}

void StagedFiles::commit() {
    SignalDelay::throw_if_signalled();
    if (added_.size() == 1 && removed_.empty()) {  // A rename does it all at once.
        return check(move_file(staging_ / new_name / added_.front(), folder_ / added_.front()), added_.front());
    }
    move_earlier_files_away();
    move_new_files_in();
}

void StagedFiles::move_earlier_files_away() const {
    std::vector<Path> names(added_.rbegin(), added_.rend());
    names.insert(names.end(), removed_.begin(), removed_.end());
    std::error_code error;
    fs::create_directory(staging_ / leaving_name, error);
    check(error, added_.back());
    for (const Path& name : names) {
        if (is_real_folder(folder_ / name)) check(std::make_error_code(std::errc::is_a_directory), name);
        if (is_taken(folder_ / name)) check(move_file(folder_ / name, staging_ / leaving_name / name), name);
    }
    check(move_file(staging_ / leaving_name, staging_ / replaced_name), added_.back());
}

void StagedFiles::move_new_files_in() const {
    for (auto name = added_.begin(); name != added_.end(); ++name) {
        const std::error_code error = move_file(staging_ / new_name / *name, folder_ / *name);
        if (!error) continue;
        // Back to where the destructor restores the earlier files.
        for (auto done = added_.begin(); done != name; ++done) move_file(folder_ / *done, staging_ / new_name / *done);
        move_file(staging_ / replaced_name, staging_ / leaving_name);
        check(error, *name);
    }
}

}  // namespace gnomon
