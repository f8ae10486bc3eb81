#include "io/import_context.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"
#include "core/find_file.h"

namespace gnomon {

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

std::optional<Path> find_referenced_file(const Path& folder, std::string_view reference) {
    if (reference.size() > 2 && reference.front() == '"' && reference.back() == '"') {
        reference = reference.substr(1, reference.size() - 2);
    }
    std::string text(reference);
    std::ranges::replace(text, '\\', '/');
    const Path path = path_from_utf8(text);
    if (auto found = find_file(folder, text)) return found;
    // A path from another machine: its end may still be right.
    for (const Path& tail :
         {path.parent_path().filename() / path.filename(), path.filename(), "textures" / path.filename()}) {
        if (auto found = find_file(folder, to_utf8(tail))) return found;
    }
    return std::nullopt;
}

std::string Import::read_companion(const Path& path) {
    std::string bytes = read_file(path);
    const std::scoped_lock lock(companions_mutex);
    companions.insert(path);
    return bytes;
}

Texture Import::texture_file(const Path& folder, const std::string& reference) {
    try {
        if (const std::optional<Path> path = find_referenced_file(folder, reference))
            return texture_bytes(read_companion(*path), reference);
        problems.note(looks_like_utf8(reference) ? "missing textures"
                                                 : "texture names that are not UTF-8 (save the file as UTF-8)",
                      reference);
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
