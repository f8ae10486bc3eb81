#include "core/find_file.h"

#include <algorithm>

#include "core/error.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

std::optional<Path> find_entry(const Path& folder, const Path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    std::optional<Path> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        const Path candidate = folder / entry.path().filename();
        if (lower_case(to_utf8(candidate.filename())) != lower_case(to_utf8(name))) continue;
        if (found) {
            fail("{}: could mean {} or {}", to_utf8(folder / name), to_utf8(found->filename()),
                 to_utf8(candidate.filename()));
        }
        found = candidate;
    }
    return found;
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (size_t index = 0; index < lower.size(); ++index) {
        const auto byte = static_cast<unsigned char>(lower[index]);
        // Latin-1's capitals, U+00C0 to U+00DE, are the byte C3 followed by 80 to 9E.
        const bool accented_capital = index > 0 && lower[index - 1] == '\xc3' && byte >= 0x80 && byte <= 0x9e;
        if ((byte >= 'A' && byte <= 'Z') || accented_capital) lower[index] = static_cast<char>(byte + ('a' - 'A'));
    }
    return lower;
}

std::optional<Path> find_file(const Path& folder, std::string_view name_as_written) {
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
