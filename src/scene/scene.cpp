#include "scene/scene.h"

#include <algorithm>

#include "scene/model_instance.h"
#include "settings/settings_table.h"

namespace gnomon {

std::vector<Mesh> dynamic_meshes_at(const Scene& scene, double time) {
    std::vector<Mesh> meshes;
    if (!scene.moving) return meshes;
    for (const Actor& actor : scene.moving->actors) {
        std::ranges::move(meshes_at(actor, actor.moving_parts, time, scene.origin), std::back_inserter(meshes));
    }
    return meshes;
}

std::set<Path> files_read_for(const SceneDescription& description, const Scene& scene) {
    std::set<Path> files(scene.companions.begin(), scene.companions.end());
    SceneDescription bound = description;
    for (const Table& table : tables_of(bound)) {
        for (const Setting& setting : table.settings) {
            if (const auto* path = std::get_if<Path*>(&setting.field)) files.insert(**path);
        }
    }
    files.erase(Path());
    return files;
}

}  // namespace gnomon
