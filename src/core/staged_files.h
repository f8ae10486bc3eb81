#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/files.h"
#include "core/signals.h"

namespace gnomon {

/// Changes several files of a folder as one. They are written to a hidden folder inside it, and moved into place by
/// `commit`. Until then, or if that fails, the folder keeps its earlier files. Names are relative to the folder.
class StagedFiles {
public:
    explicit StagedFiles(Path folder) : folder_(std::move(folder)) {}
    ~StagedFiles();
    StagedFiles(const StagedFiles&) = delete;
    StagedFiles& operator=(const StagedFiles&) = delete;

    void add(const Path& name, std::string_view bytes);
    void remove(const Path& name) { removed_.push_back(name); }

    /// All earlier files go before any new one comes, so the two sets are never mixed. The file that was added last is
    /// the first to go and the last to come. Needs at least one added file.
    void commit();

private:
    void make_staging_folder(const Path& name);
    void move_earlier_files_away() const;
    void move_new_files_in() const;
    /// Throws an Error that names the file, if there is an error.
    void check(const std::error_code& error, const Path& name) const;

    Path folder_;
    std::optional<SignalDelay> delay_;
    Path staging_;  // Empty until the first file is added.
    std::shared_ptr<void> lock_;
    std::vector<Path> added_;
    std::vector<Path> removed_;
};

/// Removes the hidden folders that killed processes left, once it has finished or undone a commit that was cut off.
/// StagedFiles does this the first time that it writes to a folder.
void remove_abandoned_files(const Path& folder);

}  // namespace gnomon
