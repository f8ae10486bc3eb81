#include "core/find_file.h"
#include "core/format.h"
#include "settings/scene_file.h"
#include "settings/settings_table.h"
#include "settings/shadow_layout.h"
#include "settings/side_file.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

/// Resolved the same way as the paths that will be written relative to it.
Path real_folder(const Path& folder) {
    return absolute_path(folder / "file").parent_path();
}

std::string tables_text(SceneDescription description, const Path& folder) {
    resolve_layout(description.shadow);
    std::erase_if(description.lights, [](const Light& light) { return light.is_sky_sun.is_set; });
    std::string text;
    for (const Table& table : tables_of(description)) {
        text += table.index ? fmt::format("\n[[{}]]\n", table.kind) : fmt::format("\n[{}]\n", table.kind);
        for (const Setting& setting : table.settings) {
            if (!is_unset(setting)) text += fmt::format("{} = {}\n", setting.key, value_text(setting, folder));
        }
    }
    return text;
}

}  // namespace

std::string scene_file_text(const SceneDescription& description, const Path& folder) {
    return fmt::format("format = {}\n{}", scene_file_format, tables_text(description, real_folder(folder)));
}

std::string side_file_text(const SceneDescription& description, const Path& folder) {
    Path home = real_folder(folder);
    std::string text = fmt::format("format = {}\nsaved_in = {}\n", scene_file_format, value_text({"saved_in", &home}));
    const Technique& technique = *description.shadow.technique;
    if (!technique.file.empty()) text += fmt::format("technique_hash = \"{}\"\n", technique.hash);
    return text + tables_text(description, home);
}

std::string with_capture_record(std::string text, const CaptureRecord& record) {
    std::string keys;
    if (const auto& crop = record.crop)
        keys += fmt::format("crop = [{}, {}, {}, {}]\n", crop->corner.x, crop->corner.y, crop->size.x, crop->size.y);
    if (record.baked_at) keys += fmt::format("baked_at = {}\n", *record.baked_at);
    return text.insert(text.find("\n["), keys);  // Top-level keys come before the first table.
}

}  // namespace gnomon
