#pragma once

#include "settings/techniques.h"
#include "viewer/files/file_watch.h"

namespace gnomon::viewer {

/// A built-in technique's name, or a file's with its extension, so that a copy can be told from its original.
std::string menu_name(const Technique& technique);

/// What the menus offer: the built-in techniques, then the latest version of each file that has been used.
class TechniqueList {
public:
    TechniqueList();

    std::span<const TechniqueRef> all() const { return all_; }

    /// Lists it and watches its file, unless a version of it is listed. Returns the listed version.
    TechniqueRef add(const TechniqueRef& technique);

    /// Reads the file, and lists it in place of any older version. Throws, and changes nothing, if it cannot be read.
    TechniqueRef read(const Path& file);

    /// Polls for the listed files that have been saved.
    std::vector<Path> changed_files();

private:
    TechniqueRef& entry_for(const TechniqueRef& technique);

    std::vector<TechniqueRef> all_;
    std::map<Path, FileWatch> watches_;
};

}  // namespace gnomon::viewer
