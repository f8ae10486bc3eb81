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

/// Release 1.0 kept no list, so its files are known by their names and content.
bool was_exported_without_a_list(const Path& file, std::string_view scene_text) {
    const std::string name = to_utf8(file.filename());
    const auto holds = [&](std::string_view text) { return read_file(file).find(text) != std::string::npos; };
    if (name.starts_with("sky.")) return scene_text.find('"' + name + '"') != std::string_view::npos;
    if (name == "probes.json") return holds("\"cubes\"");
    std::string pattern = name;
    std::erase_if(pattern, [](char letter) { return letter >= '0' && letter <= '9'; });
    static const std::set<std::string> images{"lightmap-.exr", "lightmap-.png", "lightmap-.fine_shadowmask.png",
                                              "shadowmask-.png"};
    static const std::set<std::string> models{"static-.glb", "static--back-.glb", "static--no-shadows.glb",
                                              "static--back--no-shadows.glb", "dynamic-.glb"};
    return images.contains(pattern) || (models.contains(pattern) && holds("\"gnomon_export\""));
}

std::map<std::string, std::string> earlier_export(const Path& folder) {
    remove_abandoned_files(folder);
    check_export_folder(folder);
    if (!is_plain_file(folder / exported_scene_name)) return {};
    const std::string text = read_file(folder / exported_scene_name);
    std::map<std::string, std::string> files;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(listed_file_mark)) continue;
        std::string hash;
        std::string name;
        std::istringstream(line.substr(listed_file_mark.size())) >> hash >> name;
        if (stays_in_folder(path_from_utf8(name))) files[name] = hash;
    }
    if (!files.empty()) return files;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (is_plain_file(entry) && was_exported_without_a_list(entry, text)) files[to_utf8(entry.path().filename())];
    }
    return files;
}

}  // namespace

void check_export_folder(const Path& folder) {
    const Path file = folder / exported_scene_name;
    if (is_plain_file(file) && read_file(file).find(export_mark) == std::string::npos) {
        fail("{}: no export made this file, so it is not written over; choose another folder", to_utf8(file));
    }
}

ExportFolder::ExportFolder(const Path& folder, std::set<Path> inputs)
    : folder_(absolute_path(folder / "file").parent_path()),
      inputs_(std::move(inputs)),
      earlier_(earlier_export(folder_)),
      staged_(folder_) {}

bool ExportFolder::is_input(const Path& file) const {
    std::error_code absent;
    return std::ranges::any_of(inputs_,
                               [&](const Path& input) { return std::filesystem::equivalent(input, file, absent); });
}

bool ExportFolder::is_free(const std::string& name) const {
    std::error_code absent;
    const Path file = folder_ / name;
    return !std::filesystem::exists(file, absent) ||
           (earlier_.contains(name) && is_plain_file(file) && !is_input(file));
}

Path ExportFolder::add(const std::string& name, std::string_view bytes) {
    Path file = folder_ / name;
    std::error_code absent;
    if (std::filesystem::is_directory(file, absent)) fail("{}: cannot write: it is a folder", to_utf8(file));
    const bool is_foreign = !earlier_.contains(name) && std::filesystem::exists(file, absent);
    if (!is_foreign) files_[name] = content_hash(bytes);
    if (!is_foreign && !is_input(file)) {
        staged_.add(name, bytes);
    } else if (read_file(file) != bytes) {
        fail("{}: {} this file, so it is not written over; choose another folder", to_utf8(file),
             is_input(file) ? "the scene is read from" : "no export made");
    }
    return file;
}

void ExportFolder::complete(std::string_view scene_text) {
    for (const auto& [name, hash] : earlier_) {
        const Path file = folder_ / path_from_utf8(name);
        if (files_.contains(name) || !is_plain_file(file) || is_input(file)) continue;
        // One that was changed since has become the user's.
        if (hash.empty() || hash == content_hash(read_file(file))) staged_.remove(path_from_utf8(name));
    }
    std::string text = fmt::format("{}\n", export_mark);
    for (const auto& [name, hash] : files_) text += fmt::format("{}{} {}\n", listed_file_mark, hash, name);
    staged_.add(exported_scene_name, text.append(scene_text));
    staged_.commit();
}

}  // namespace gnomon
