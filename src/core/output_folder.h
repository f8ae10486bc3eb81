#pragma once

#include <functional>
#include <set>

#include "core/staged_files.h"

namespace gnomon {

/// What Gnomon writes into a folder under names of its own choosing: an export, a comparison, a sweep or a check.
struct OutputKind {
    std::string name;                                // For messages.
    std::function<bool(const Path& file)> has_made;  // Whether an earlier output of this kind wrote that plain file.
};

/// Whether the file exists and has that text in it.
bool file_holds(const Path& file, std::string_view text);

/// Writes an output's files as one. It replaces those of an earlier output of the same kind, and never any other.
class OutputFolder {
public:
    /// `inputs` are the files that the scene is read from. They stay even if an earlier output made them.
    OutputFolder(Path folder, OutputKind kind, std::set<Path> inputs = {});

    /// Whether a file of this name may be written or removed.
    bool is_free(const Path& name) const { return obstacle(name).empty(); }

    /// Makes missing folders, and throws unless `add` would take this name: call it before long work.
    void check(const Path& name) const;

    /// Throws if the name is not free. The folder changes only at `commit`.
    void add(const Path& name, std::string_view bytes);
    void remove(const Path& name);
    void commit() { staged_.commit(); }

private:
    /// Why the name is not free, or nothing.
    std::string obstacle(const Path& name) const;
    void require_free(const Path& name) const;

    Path folder_;
    OutputKind kind_;
    std::set<Path> inputs_;
    StagedFiles staged_;
};

}  // namespace gnomon
