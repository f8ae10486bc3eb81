#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/files.h"

namespace gnomon::viewer {

/// Polls files and folders (recursively) for files that change, appear or disappear.
class FileWatch {
public:
    explicit FileWatch(std::vector<Path> paths = {});

    /// Returns true once per change, after two polls in a row agree, since an editor may save in several steps.
    bool poll();

    const std::vector<Path>& paths() const { return paths_; }

private:
    using FileStamps = std::map<Path, std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

    FileStamps stamps() const;

    std::vector<Path> paths_;
    FileStamps reported_;
    FileStamps last_seen_;
};

}  // namespace gnomon::viewer
