// What the readers of all formats share.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "scene/import/textures.h"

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

    /// The file that a model means by `reference`, as written on any system: with backslashes, in another letter
    /// case, or as a path on its author's machine. Fails if it could be either of two.
    static std::optional<Path> find(const Path& folder, std::string_view reference);

    // These note the problem and return null if the image is missing or unreadable.
    Texture texture_file(const Path& folder, const std::string& reference);
    Texture texture_bytes(std::string_view bytes, const std::string& name);
};

std::string lower_case(std::string_view text);

}  // namespace gnomon
