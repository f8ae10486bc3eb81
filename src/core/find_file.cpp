#include "core/find_file.h"

#include <algorithm>

#include "core/error.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

bool same_but_for_case(const Path& a, const Path& b) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return std::ranges::equal(to_utf8(a), to_utf8(b), {}, lower, lower);
}

std::optional<Path> find_entry(const Path& folder, const Path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    std::optional<Path> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        const Path candidate = folder / entry.path().filename();
        if (!same_but_for_case(candidate.filename(), name)) continue;
        if (found) {
            fail("{}: could mean {} or {}", to_utf8(folder / name), to_utf8(found->filename()),
                 to_utf8(candidate.filename()));
        }
        found = candidate;
    }
    return found;
}

}  // namespace

std::optional<Path> find_file(const Path& folder, std::string_view name_as_written) {
    std::string name(name_as_written);
    std::ranges::replace(name, '\\', '/');
    std::optional<Path> path = folder;
    for (const Path& part : path_from_utf8(name)) {
        if (path) path = find_entry(*path, part);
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
