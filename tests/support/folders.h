#pragma once

#include <string_view>

#include "core/files.h"

namespace gnomon::test {

Path source_folder();
Path build_folder();

/// An empty folder that is removed with the object.
class TempFolder {
public:
    TempFolder();
    ~TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;

    const Path& path() const { return path_; }
    Path operator/(std::string_view name) const { return path_ / path_from_utf8(name); }

    /// Makes the file, and any folders that its name holds.
    Path write(std::string_view name, std::string_view content) const;

private:
    Path path_;
};

}  // namespace gnomon::test
