#pragma once

#include <map>
#include <set>

#include "core/output_folder.h"

namespace gnomon {

/// Replaces the export in a folder as a whole, and touches no other file. An export's scene file starts with comments
/// that list its other files, each with a hash of its content.
class ExportFolder {
public:
    /// `inputs` are the files that the scene is read from. They are never changed or removed.
    ExportFolder(const Path& folder, std::set<Path> inputs);

    /// Returns where the file will be. Throws if one that no export made is in the way.
    Path add(const std::string& name, std::string_view bytes);

    /// Throws unless a file of this name could be added.
    void check(const std::string& name) const { output_.check(name); }

    /// Adds the file that lists the others, scene.toml or preview.html, and puts everything in place.
    void complete(const std::string& last_name, std::string_view content);

private:
    bool has_made(const Path& file) const;

    Path folder_;
    OutputFolder output_;
    std::map<std::string, std::string> earlier_;  // Hashes by name.
    std::map<std::string, std::string> files_;
};

}  // namespace gnomon
