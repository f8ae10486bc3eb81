#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "core/files.h"

namespace gnomon {

/// Finds files by names written on any system: they may have backslashes, or differ from the disk in letter case or in
/// how accents are composed. It lists a folder at most once. Safe to use from several threads.
class FileFinder {
public:
    std::optional<Path> find(const Path& folder, std::string_view name_as_written);

private:
    std::optional<Path> find_entry(const Path& folder, const Path& name);

    std::mutex mutex_;
    std::map<Path, std::multimap<std::string, Path>> listings_;  // Each folder's entries, by their folded names.
};

/// Resolves ".." and symbolic links among the folders. If the file itself is a link it is not followed, since the files
/// that a model refers to lie beside the link.
Path absolute_path(const Path& path);

}  // namespace gnomon
