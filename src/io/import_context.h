// What the readers of all model formats share.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "core/find_file.h"
#include "io/textures.h"

namespace gnomon {

/// The albedo that stands in for a missing colour texture.
inline constexpr float missing_texture_grey = 0.5F;

/// Emission and texture transforms are clamped to this size, so that the shaders' products of them stay finite.
inline constexpr double max_material_value = 1e6;

/// `text` with its control characters replaced, for quoting a file in a one-line message.
std::string printable(std::string_view text);

/// The faults of a model that could still be opened, grouped by kind. Safe to add to from several threads.
class ImportWarnings {
public:
    void add(const std::string& kind, std::string_view item);

    /// One line that names the first few items of each kind and counts the rest. Empty if there are none.
    std::string summary() const;

private:
    std::mutex mutex_;
    std::map<std::string, std::set<std::string>> items_;
};

struct MtlLibrary;

/// What the model files of one scene share, so that each is read once.
struct ImportCache {
    TextureStore textures;
    FileFinder files;
    std::map<Path, std::shared_ptr<const MtlLibrary>> libraries;
};

/// The state of reading one model file. Its functions are safe to call from several threads.
struct ImportContext {
    Path file;
    ImportCache& cache;
    ImportWarnings warnings;
    std::mutex referenced_files_mutex;
    std::set<Path> referenced_files;  // The material, buffer and texture files that were read.

    void note_referenced_file(const Path& path);
    /// Reads and notes it.
    std::string read_referenced_file(const Path& path);

    // These add a warning and return null if the image is missing or unreadable.
    Texture load_texture(const Path& folder, const std::string& reference);
    Texture decode_texture(std::string_view bytes, const std::string& name);

    /// Like `FileFinder::find`, but the name may also be in quotes, or be a path on the machine that made the model.
    std::optional<Path> find_referenced_file(const Path& folder, std::string_view reference);
};

}  // namespace gnomon
