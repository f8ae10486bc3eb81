#include "core/find_file.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace gnomon {

namespace fs = std::filesystem;

std::optional<Path> FileFinder::find_entry(const Path& folder, const Path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    const std::scoped_lock lock(mutex_);
    const auto [listing, is_new] = listings_.try_emplace(folder);
    if (is_new) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, error))
            listing->second.emplace(folded(to_utf8(entry.path().filename())), entry.path().filename());
    }
    const auto [first, end] = listing->second.equal_range(folded(to_utf8(name)));
    if (first == end) return std::nullopt;
    if (const auto second = std::next(first); second != end)
        fail("{}: could mean {} or {}", to_utf8(folder / name), to_utf8(first->second), to_utf8(second->second));
    return folder / first->second;
}

std::optional<Path> FileFinder::find(const Path& folder, std::string_view name_as_written) {
    std::string name(name_as_written);
    std::ranges::replace(name, '\\', '/');
    std::optional<Path> path = folder;
    try {
        for (const Path& part : path_from_utf8(name)) {
            if (path) path = find_entry(*path, part);
        }
    } catch (const std::system_error&) {
        return std::nullopt;  // On Windows, text that is not valid UTF-8 cannot be made into a path.
    }
    std::error_code error;
    return path && fs::is_regular_file(*path, error) ? path : std::nullopt;
}

Path absolute_path(const Path& path) {
    std::error_code error;
    const Path whole = fs::absolute(path, error);
    const Path folder = fs::weakly_canonical(whole.parent_path(), error);
    return error ? whole : folder / whole.filename();
}

}  // namespace gnomon
