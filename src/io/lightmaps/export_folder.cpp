#include "io/lightmaps/export_folder.h"

#include <algorithm>
#include <sstream>

#include "core/find_file.h"
#include "core/hash.h"
#include "io/lightmaps/export.h"

namespace gnomon {
namespace {

/// Marks a scene file as an export's, which may be overwritten. Existing exports have this text, so it must not change.
constexpr std::string_view export_mark = "# Exported by Gnomon. The next export to this folder replaces this file.";

/// Starts a line of the list, which goes on with the hash and the name.
constexpr std::string_view listed_file_mark = "# exported file ";

bool is_plain_file(const Path& path) {
    std::error_code absent;
    return std::filesystem::is_regular_file(path, absent);
}

std::string content_hash(std::string_view bytes) {
    return Hash().add(bytes).hex();
}

bool stays_in_folder(const Path& name) {
    return !name.has_root_path() && std::ranges::count(name, Path("..")) == 0;
}

std::map<std::string, std::string> earlier_export(const Path& folder) {
    const char* list = file_holds(folder / exported_scene_name, export_mark) ? exported_scene_name : preview_name;
    if (!file_holds(folder / list, export_mark)) return {};
    const std::string text = read_file(folder / list);
    std::map<std::string, std::string> files{{list, content_hash(text)}};
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(listed_file_mark)) continue;
        std::string hash;
        std::string name;
        std::istringstream(line.substr(listed_file_mark.size())) >> hash >> name;
        if (stays_in_folder(path_from_utf8(name))) files[name] = hash;
    }
    return files;
}

}  // namespace

ExportFolder::ExportFolder(const Path& folder, std::set<Path> inputs)
    : folder_(absolute_path(folder / "file").parent_path()),
      output_(folder_, {"export", [this](const Path& file) { return has_made(file); }}, std::move(inputs)),
      earlier_(earlier_export(folder_)) {}

bool ExportFolder::has_made(const Path& file) const {
    const std::string name = to_utf8(file.lexically_relative(folder_));
    return earlier_.contains(name);
}

Path ExportFolder::add(const std::string& name, std::string_view bytes) {
    Path file = folder_ / name;
    // Such as the user's sky image. It serves as it is, and stays theirs.
    const bool is_in_place = !output_.is_free(name) && is_plain_file(file) && read_file(file) == bytes;
    if (!is_in_place) output_.add(name, bytes);
    if (!is_in_place || earlier_.contains(name)) files_[name] = content_hash(bytes);
    return file;
}

void ExportFolder::complete(const std::string& last_name, std::string_view content) {
    for (const auto& [name, hash] : earlier_) {
        const Path file = folder_ / path_from_utf8(name);
        if (name == last_name || files_.contains(name) || !is_plain_file(file) ||
            !output_.is_free(path_from_utf8(name)))
            continue;
        // One that was changed since has become the user's.
        if (hash == content_hash(read_file(file))) output_.remove(path_from_utf8(name));
    }
    std::string text = fmt::format("{}\n", export_mark);
    for (const auto& [name, hash] : files_) text += fmt::format("{}{} {}\n", listed_file_mark, hash, name);
    output_.add(last_name, (last_name == preview_name ? "<!--\n" + text + "-->\n" : text).append(content));
    output_.commit();
}

}  // namespace gnomon
