#include "scene/import/import.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

std::optional<Path> entry_in_any_case(const Path& folder, const Path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    const std::string wanted = lower_case(to_utf8(name));
    std::set<Path> matches;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        if (lower_case(to_utf8(entry.path().filename())) == wanted) matches.insert(entry.path());
    }
    if (matches.size() > 1) {
        fail("{} could be {} or {}, which differ only in letter case", to_utf8(name),
             to_utf8(matches.begin()->filename()), to_utf8(matches.rbegin()->filename()));
    }
    return matches.empty() ? std::nullopt : std::optional(*matches.begin());
}

std::optional<Path> file_in_any_case(Path folder, const Path& relative) {
    for (const Path& step : relative) {
        const std::optional<Path> entry = entry_in_any_case(folder, step);
        if (!entry) return std::nullopt;
        folder = *entry;
    }
    std::error_code error;
    return fs::is_regular_file(folder, error) ? std::optional(folder) : std::nullopt;
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (size_t index = 0; index < lower.size(); ++index) {
        const auto byte = static_cast<unsigned char>(lower[index]);
        const bool accented_capital = index > 0 && lower[index - 1] == '\xc3' && byte >= 0x80 && byte <= 0x9e;
        if ((byte >= 'A' && byte <= 'Z') || accented_capital) lower[index] = static_cast<char>(byte + 0x20);
    }
    return lower;
}

void Problems::note(const std::string& kind, std::string item) {
    std::ranges::replace_if(
        item, [](unsigned char c) { return c < ' '; }, '?');
    const std::scoped_lock lock(mutex_);
    items_[kind].insert(std::move(item));
}

std::string Problems::summary() const {
    constexpr size_t shown = 3;
    std::vector<std::string> clauses;
    for (const auto& [kind, items] : items_) {
        const auto end = std::next(items.begin(), static_cast<int>(std::min(shown, items.size())));
        clauses.push_back(fmt::format("{}: {}", kind, fmt::join(items.begin(), end, ", ")));
        if (items.size() > shown) clauses.back() += fmt::format(" and {} more", items.size() - shown);
    }
    return fmt::format("{}", fmt::join(clauses, "; "));
}

std::optional<Path> Import::find(const Path& folder, std::string_view reference) {
    if (reference.size() > 2 && reference.front() == '"' && reference.back() == '"') {
        reference = reference.substr(1, reference.size() - 2);
    }
    std::string text(reference);
    std::ranges::replace(text, '\\', '/');
    const Path path = path_from_utf8(text);
    if (auto found = file_in_any_case(folder, path)) return found;
    // A path from another machine: its end may still be right.
    for (const Path& tail :
         {path.parent_path().filename() / path.filename(), path.filename(), "textures" / path.filename()}) {
        if (auto found = file_in_any_case(folder, tail)) return found;
    }
    return std::nullopt;
}

Texture Import::texture_file(const Path& folder, const std::string& reference) {
    try {
        if (const std::optional<Path> path = find(folder, reference)) return texture_bytes(read_file(*path), reference);
        problems.note("missing textures", reference);
    } catch (const Error& error) {
        problems.note("unusable textures", error.what());
    }
    return nullptr;
}

Texture Import::texture_bytes(std::string_view bytes, const std::string& name) {
    try {
        return textures.decode(bytes, name);
    } catch (const Error& error) {
        problems.note("unusable textures", error.what());
        return nullptr;
    }
}

}  // namespace gnomon
