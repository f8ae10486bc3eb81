#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/files.h"

namespace gnomon::viewer {

/// Notices when files, or any in a folder, change, appear or go.
class FileWatch {
public:
    explicit FileWatch(std::vector<Path> paths = {});

    /// True once per change, when two looks in a row agree: an editor may save in several steps.
    bool poll();

private:
    using FileStamps = std::map<Path, std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

    FileStamps stamps() const;

    std::vector<Path> paths_;
    FileStamps reported_;
    FileStamps last_seen_;
};

}  // namespace gnomon::viewer
