#include "settings/scene_file.h"
#include "settings/settings_table.h"
#include "settings/techniques.h"

namespace gnomon {

std::set<Path> files_named_in(const SceneDescription& description) {
    std::set<Path> files{description.shadow.technique->file};
    SceneDescription copy = description;  // The table's settings point at fields that can be written.
    for (const Table& table : tables_of(copy)) {
        for (const Setting& setting : table.settings) {
            if (const auto* path = std::get_if<Path*>(&setting.field)) files.insert(**path);
        }
    }
    files.erase(Path());
    return files;
}

}  // namespace gnomon
