#include "viewer/files/file_watch.h"

#include <utility>

namespace gnomon::viewer {

namespace fs = std::filesystem;

FileWatch::FileWatch(std::vector<Path> paths) : paths_(std::move(paths)), reported_(stamps()), last_seen_(reported_) {}

bool FileWatch::poll() {
    const FileStamps before = std::exchange(last_seen_, stamps());
    if (last_seen_ != before || last_seen_ == reported_) return false;
    reported_ = last_seen_;
    return true;
}

FileWatch::FileStamps FileWatch::stamps() const {
    FileStamps result;
    std::error_code ignored;  // A failed query returns a fixed value, which serves as a stamp.
    const auto stamp = [&](const Path& file) {
        if (!fs::is_regular_file(file, ignored)) return;
        result[file] = {fs::last_write_time(file, ignored), fs::file_size(file, ignored)};
    };
    for (const Path& path : paths_) {
        stamp(path);
        for (fs::recursive_directory_iterator entry(path, ignored), end; entry != end; entry.increment(ignored)) {
            const bool is_hidden = to_utf8(entry->path().filename()).starts_with('.');  // As editors' swap files are.
            if (!is_hidden) stamp(entry->path());
        }
    }
    return result;
}

}  // namespace gnomon::viewer
