#include "io/import_context.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace gnomon {

std::string printable(std::string_view text) {
    std::string safe(text);
    for (char& character : safe) {
        if (static_cast<unsigned char>(character) < ' ') character = '?';
    }
    return safe;
}

void ImportWarnings::add(const std::string& kind, std::string_view item) {
    const std::scoped_lock lock(mutex_);
    items_[kind].insert(printable(item));
}

std::string ImportWarnings::summary() const {
    constexpr size_t items_shown = 3;
    std::vector<std::string> clauses;
    for (const auto& [kind, items] : items_) {
        const auto end = std::next(items.begin(), static_cast<int>(std::min(items_shown, items.size())));
        clauses.push_back(fmt::format("{}: {}", kind, fmt::join(items.begin(), end, ", ")));
        if (items.size() > items_shown) clauses.back() += fmt::format(" and {} more", items.size() - items_shown);
    }
    return fmt::format("{}", fmt::join(clauses, "; "));
}

std::optional<Path> ImportContext::find_referenced_file(const Path& folder, std::string_view reference) {
    if (reference.size() > 2 && reference.front() == '"' && reference.back() == '"') {
        reference = reference.substr(1, reference.size() - 2);
    }
    std::string text(reference);
    std::ranges::replace(text, '\\', '/');
    if (auto found = cache.files.find(folder, text)) return found;
    text.erase(std::unique(text.begin(), text.end(), [](char first, char next) { return first == '/' && next == '/'; }),
               text.end());
    // The end of a path from another machine may still be right. The text is cut as text, since it may not be UTF-8.
    const size_t name_start = text.rfind('/') + 1;
    const size_t parent_start = name_start < 2 ? name_start : text.rfind('/', name_start - 2) + 1;
    const std::string name = text.substr(name_start);
    for (const std::string& tail :
         {text.substr(text.starts_with('/') ? 1 : 0), text.substr(parent_start), name, "textures/" + name}) {
        if (auto found = cache.files.find(folder, tail)) return found;
    }
    return std::nullopt;
}

void ImportContext::note_referenced_file(const Path& path) {
    const std::scoped_lock lock(referenced_files_mutex);
    referenced_files.insert(path);
}

std::string ImportContext::read_referenced_file(const Path& path) {
    std::string bytes = read_file(path);
    note_referenced_file(path);
    return bytes;
}

Texture ImportContext::load_texture(const Path& folder, const std::string& reference) {
    try {
        if (const std::optional<Path> path = find_referenced_file(folder, reference)) {
            return decode_texture(read_referenced_file(*path), reference);
        }
        warnings.add(
            is_utf8(reference) ? "missing textures" : "texture names that are not UTF-8 (save the file as UTF-8)",
            reference);
    } catch (const Error& error) {
        warnings.add("unusable textures", error.what());
    }
    return nullptr;
}

Texture ImportContext::decode_texture(std::string_view bytes, const std::string& name) {
    try {
        return cache.textures.decode(bytes, name);
    } catch (const Error& error) {
        warnings.add("unusable textures", error.what());
        return nullptr;
    }
}

}  // namespace gnomon
