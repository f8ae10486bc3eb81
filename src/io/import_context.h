// What the readers of all formats share.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "io/textures.h"

namespace gnomon {

/// The albedo that stands in for a colour texture that is missing.
inline constexpr float missing_texture_grey = 0.5F;

/// What was wrong with a file that opened all the same. Safe to use from several threads.
class Problems {
public:
    void note(const std::string& kind, std::string item);

    /// One line that counts each kind and names the first few; empty if there were none.
    std::string summary() const;

private:
    std::mutex mutex_;
    std::map<std::string, std::set<std::string>> items_;
};

struct Import {
    Path file;
    TextureStore& textures;
    Problems problems;
    std::mutex companions_mutex;
    std::set<Path> companions;

    /// Reads a file that the model refers to, and lists it. Safe to use from several threads.
    std::string read_companion(const Path& path);

    // These note the problem and return null if the image is missing or unreadable.
    Texture texture_file(const Path& folder, const std::string& reference);
    Texture texture_bytes(std::string_view bytes, const std::string& name);
};

/// As `find_file`, and the name may also be quoted, or a path on its author's machine.
std::optional<Path> find_referenced_file(const Path& folder, std::string_view reference);

}  // namespace gnomon
